// The graph of a profile's parts, coloured by cost.
/* global page, views */
/* exported graphSection */
'use strict';

/** Nothing if no part has a connection or a kind. `all` is what the shares are of. */
function graphSection(parts, all) {
  const {el, format, sum} = page;
  const [WIDTH, HEIGHT, COLUMN, ROW, MARGIN] = [140, 50, 182, 66, 12];
  const MOST_DRAWN = 200;
  const nodes = parts.filter(part => part.kind);
  if (nodes.length === 0) return null;

  const counts = charge => charge.slice(0, views.activities.length);
  const cost = part => sum(counts(part.total));
  const dearestFirst = list => [...list].sort((a, b) => cost(b) - cost(a));
  /** The subgraph that a name lies in, with its bar; or '' at the top. */
  const groupOf = name => name.slice(0, name.lastIndexOf('|') + 1);
  const groups = new Set(nodes.map(node => groupOf(node.name)));

  /** The subgraph that a node stands for, if any. */
  function opened(node) {
    const isInner = group => group !== groupOf(node.name) && groups.has(group);
    return [`${node.name}|`, `${node.kind}|`].find(isInner);
  }

  /** Each node of the group, with those of the group that it reads. */
  function connect(group) {
    const members = nodes.filter(node => groupOf(node.name) === group);
    const kept = new Set(dearestFirst(members).slice(0, MOST_DRAWN));
    const boxes =
        new Map(members.filter(node => kept.has(node)).map(node => [node.name, {node, users: []}]));
    const holder = name =>
        name.startsWith(group) && boxes.get(group + name.slice(group.length).split('|')[0]);
    for (const box of boxes.values()) {
      box.inputs = [...new Set(box.node.inputs.map(holder))].filter(from => from && from !== box);
      for (const from of box.inputs) from.users.push(box);
    }
    return {boxes: [...boxes.values()], hidden: members.length - boxes.size};
  }

  /** A node stands one column left of its nearest user, near the height of its users. */
  function arrange(boxes) {
    function depth(box) {
      if (box.depth === undefined) {
        box.depth = -1;  // feedback is not followed round again
        box.depth = 1 + Math.max(-1, ...box.users.map(depth));
      }
      return box.depth;
    }
    const columns = [];
    for (const box of boxes) columns[depth(box)] = [...columns[depth(box)] || [], box];
    const rows = Math.max(...columns.map(column => column.length));
    columns.forEach((column, index) => {
      for (const box of column) {
        const placed = box.users.filter(user => user.row !== undefined);
        box.wish = placed.length > 0 ? sum(placed.map(user => user.row)) / placed.length : rows / 2;
      }
      column.sort((a, b) => a.wish - b.wish);
      let free = 0;
      column.forEach((box, i) => {
        const peers = column.slice(i).filter(other => other.wish === box.wish).length;
        box.row = Math.min(Math.max(free, box.wish - (peers - 1) / 2), rows - column.length + i);
        free = box.row + 1;
        box.x = MARGIN + (columns.length - 1 - index) * COLUMN;
        box.y = MARGIN + box.row * ROW;
      });
    });
    return [
      2 * MARGIN + (columns.length - 1) * COLUMN + WIDTH, 2 * MARGIN + (rows - 1) * ROW + HEIGHT
    ];
  }

  function svg(tag, attributes, children = []) {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function wire(from, to) {
    const [x1, y1, x2, y2] = [from.x + WIDTH, from.y + HEIGHT / 2, to.x, to.y + HEIGHT / 2];
    const gap = COLUMN - WIDTH;
    const curve = (xa, ya, xb, yb) => `C${xa + gap / 2},${ya} ${xb - gap / 2},${yb} ${xb},${yb}`;
    // A long wire runs between two rows, so that it seems to touch no node on its way.
    const lane = y2 + (y1 < y2 ? -ROW : ROW) / 2;
    const route = x2 - x1 === gap ?
        curve(x1, y1, x2, y2) :
        `${curve(x1, y1, x1 + gap, lane)} H${x2 - gap} ${curve(x2 - gap, lane, x2, y2)}`;
    return svg('path', {d: `M${x1},${y1} ${route}`, class: x2 < x1 ? 'feedback' : ''});
  }

  const heat = fraction => `hsl(${45 - 40 * fraction} 92% ${97 - 36 * Math.sqrt(fraction)}%)`;

  /** Nodes that are written in place differ at the end of their names. */
  const fitted = name => name.length > 14 && name.includes('/') ? `…${name.slice(-11)}` : name;

  function drawNode({node, x, y}, group, dearest) {
    const inner = opened(node);
    const style = {left: `${x}px`, top: `${y}px`, width: `${WIDTH}px`, height: `${HEIGHT}px`};
    if (cost(node) > 0) style.background = heat(cost(node) / dearest);
    const box =
        el(inner ? '.node.opens' : '.node', {style, onclick: inner ? () => draw(inner) : null},
           el('b', fitted(node.name.slice(group.length))),
           el('span.number', views.share(cost(node), all)), el('span.kind', node.kind));
    return views.explain(
        box,
        () =>
            [`${node.name}: ${node.kind}, ${node.place}`,
             `${format.count(cost(node))} thread-cycles`,
    ]);
  }

  const trail = el('.controls');
  const drawing = el('.scroll', {id: 'graph-drawing'});

  function draw(group) {
    const {boxes, hidden} = connect(group);
    const [width, height] = arrange(boxes);
    const dearest = Math.max(...boxes.map(box => cost(box.node)));
    const wires = boxes.flatMap(box => box.inputs.map(from => wire(from, box)));
    drawing.replaceChildren(
        el('.graph', {style: {width: `${width}px`, height: `${height}px`}},
           svg('svg', {width, height}, wires), boxes.map(box => drawNode(box, group, dearest))));
    trail.replaceChildren(
        group ? el('button', {onclick: () => draw('')}, `Back from ${group.slice(0, -1)}`) : '',
        hidden > 0 ? el('span.muted', `${format.count(hidden)} cheaper nodes are left out`) : '');
  }

  function ranking() {
    const own = part => sum(counts(part.self));
    const listed = parts.filter(part => own(part) > 0).sort((a, b) => own(b) - own(a)).slice(0, 15);
    const row = part =>
        [el('code', part.name), part.kind, el('span.muted', part.place), format.count(own(part)),
         views.share(own(part), all), views.stack(counts(part.self), own(listed[0]))];
    return page.table(
        'lllrrl', ['Node', 'Type', 'Place', 'Thread-cycles', 'Self', ''], listed.map(row));
  }

  draw(nodes.some(node => groupOf(node.name) === '') ? '' : groupOf(nodes[0].name));
  const note = 'Values flow from left to right. The dearest node is the reddest, and one without ' +
      'a colour was charged no instructions. Click a subgraph, which has a double border, to ' +
      'look inside.';
  return page.section(
      'graph', 'Graph', page.card(12, 'Cost by node', note, trail, drawing),
      page.card(12, 'Dearest nodes', '', ranking()));
}

// The report's section on MDL materials: their shares of the frame, one's cost, and the layers.
/* global page, views */
/* exported materialSection */
'use strict';

function materialSection(record) {
  const {el, format, ratio, sum, card, table} = page;
  const each = (amount, count) => count > 0 ? format.count(amount / count) : '–';

  function shares() {
    const row = ({name, definition, share, points, thread_cycles: cycles}) =>
        [el('span', {title: definition}, name), views.bar(share), format.percent(share),
         format.count(points), each(cycles, points)];
    return card(
        6, 'Share of the frame', 'Thread-cycles in each material’s own functions.',
        table(
            'llrrr', ['Material', '', 'Frame', 'Points', 'Cycles each'],
            record.materials.map(row)));
  }

  function cost(material) {
    const dearest = Math.max(...material.functions.map(f => f.cycles_per_call), 1);
    const row = f =>
        [el('code', f.name),
         views.stack(views.activities.map(({name}) => f.activities[name]), dearest * f.calls),
         each(f.thread_cycles, f.calls), each(f.activities.issued, f.calls),
         each(f.activities.icache_miss, f.calls), format.count(f.calls), format.count(f.code_bytes),
         format.count(f.stack_bytes)];
    const heading =
        ['', '', 'Cycles', 'Issued', 'Icache miss', 'Calls', 'Code bytes', 'Stack bytes'];
    const bytes = count => format.si(count, 'B');
    return [
      page.tiles([
        ['Cycles a point', each(material.thread_cycles, material.points), material.name],
        ['Code', bytes(material.code_bytes), `${bytes(material.argument_bytes)} of arguments`],
        ['Stack', bytes(material.stack_bytes), `${bytes(material.cache_bytes)} of text_results`],
        [
          'Icache misses',
          format.percent(ratio(material.icache_miss_cycles, material.thread_cycles)),
          `of its cycles; ${format.si(material.icache_misses)} in the frame`
        ],
      ]),
      card(
          12, `What ${material.name} costs`, 'Thread-cycles for each call.',
          table('llrrrrrr', heading, material.functions.map(row)), views.legend())
    ];
  }

  function layers(all) {
    const cycles = sum(Object.values(record.thread_cycles));
    const row = (layer, i) => {
      const step = layer.depth === 0 ? layer.path : layer.path.split('.').pop();
      const style = {paddingLeft: `${Math.min(layer.depth, 12) * 0.8}rem`};
      const title = layer.line > 0 ? `${layer.path}, at ${layer.file}:${layer.line}` : layer.path;
      return [
        i > 0 && all[i - 1].material === layer.material ? '' : layer.material,
        el('div', {style, title}, el('span.muted', step && `${step}: `), layer.function),
        views.share(layer.thread_cycles, cycles), views.share(layer.total.thread_cycles, cycles)
      ];
    };
    return card(
        6, 'By layer', 'Shares of all thread-cycles. A total adds the layers within.',
        table('llrr', ['Material', 'Layer', 'Self', 'Total'], all.map(row)));
  }

  const listed = record.profile && record.profile.layers;
  return page.section(
      'materials', 'Materials', record.material_cost && cost(record.material_cost), shares(),
      listed && layers(listed));
}

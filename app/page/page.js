// What every page is built from. Strings always become text nodes, never markup.
/* exported page */
'use strict';

const page = (() => {
  const data = JSON.parse(document.getElementById('page-data').textContent);

  /** Colours for series, which stay apart for colour-blind readers. */
  const palette = [
    '#2f6fde', '#e8833a', '#1f9e78', '#d6455d', '#8a63d2', '#e5b800', '#3fb6d3', '#8c6d4f',
    '#d87fc0', '#7a8599'
  ];

  /**
   * el('td.number', {title: 'x', onclick: f, style: {width: '5%'}}, 'text', child, [more]).
   * The properties may be left out, and null or false children are skipped.
   */
  function el(selector, ...rest) {
    const [tag, ...classes] = selector.split('.');
    const element = document.createElement(tag || 'div');
    if (classes.length > 0) element.className = classes.join(' ');
    if (rest[0] && rest[0].constructor === Object) {
      const {style, ...properties} = rest.shift();
      Object.assign(element, properties);
      Object.assign(element.style, style);
    }
    for (const child of rest.flat(Infinity)) {
      if (child !== null && child !== undefined && child !== false) element.append(child);
    }
    return element;
  }

  const wholeNumbers = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
  const format = {
    /** "1,234,567" */
    count: number => wholeNumbers.format(number),
    /** "74.1%" for 0.741 */
    percent: fraction => `${(100 * fraction).toFixed(1)}%`,
    /** Three digits and an SI prefix: "1.25 mJ", or "12.5 M" with no unit. */
    si(value, unit = '') {
      const rounded = Number(value.toPrecision(3));
      const thousands = rounded === 0 ? 0 : Math.floor(Math.log10(Math.abs(rounded)) / 3);
      const step = Math.max(-4, Math.min(4, thousands));
      const prefix = ['p', 'n', 'µ', 'm', '', 'k', 'M', 'G', 'T'][step + 4];
      return `${Number((rounded / 1000 ** step).toPrecision(3))} ${prefix}${unit}`.trim();
    },
  };

  const sum = numbers => numbers.reduce((a, b) => a + b, 0);
  const ratio = (part, whole) => whole > 0 ? part / whole : 0;

  /** The address of a file, from its paths. */
  const linkTo = (...paths) => paths.join('/').split('/').map(encodeURIComponent).join('/');

  /** Puts up the page's heading, with a link to each of `sections`, and then those. */
  function show(kind, title, subtitle, sections) {
    const shown = sections.filter(Boolean);
    const links = shown.filter(each => each.id)
                      .map(each => el('a', {href: `#${each.id}`}, each.firstChild.textContent));
    document.body.append(
        el('nav', el('span.brand', 'traxlab ', el('span', kind)), links),
        el('main', el('header', el('h1', title), el('p.muted', subtitle)), shown));
  }

  /** Cards lie side by side on a grid of twelve columns. */
  function section(id, title, ...cards) {
    return el('section', {id}, el('h2', title), el('.grid', cards));
  }

  /** `columns` is 3, 4, 5, 6, 7, 8 or 12. `note` says how to read it, and may be empty. */
  function card(columns, title, note, ...content) {
    return el(
        `.card.span-${columns}`, title && el('h3', title), note && el('p.note', note), content);
  }

  /** A row of headline figures, from [label, value, detail] triples. */
  function tiles(figures) {
    const tile = ([label, value, detail]) =>
        el('.tile', el('.label', label), el('.value', value), el('.muted', detail));
    return el('.tiles.span-12', figures.filter(Boolean).map(tile));
  }

  /** `alignments` has an 'l' or an 'r' for each column. A cell is text or an element. */
  function table(alignments, heading, rows) {
    const row = (tag, cells) =>
        el('tr', cells.map((cell, i) => el(alignments[i] === 'r' ? `${tag}.number` : tag, cell)));
    return el(
        '.scroll',
        el('table', el('thead', row('th', heading)), el('tbody', rows.map(r => row('td', r)))));
  }

  /** Buttons of which one is down. Calls `choose(index)` at once, and after each click. */
  function tabs(labels, choose, first = 0) {
    const buttons = labels.map((label, i) => el('button', {onclick: () => press(i)}, label));
    function press(index) {
      buttons.forEach((button, i) => button.setAttribute('aria-pressed', i === index));
      choose(index);
    }
    press(first);
    return el('.tabs', buttons);
  }

  /** A box `height` rems high that holds a Chart.js chart, which is its `chart` property. */
  function chart(config, height = 18) {
    const canvas = el('canvas');
    const box = el('.chart', {style: {height: `${height}rem`}}, canvas);
    // Chart.js measures the box, so it waits for the script that puts the box on the page.
    queueMicrotask(() => {
      box.chart = new Chart(canvas, config);
    });
    return box;
  }

  const style = getComputedStyle(document.documentElement);
  Object.assign(Chart.defaults, {
    animation: false,
    maintainAspectRatio: false,
    color: style.getPropertyValue('--muted'),
    borderColor: style.getPropertyValue('--rule'),
  });
  Object.assign(
      Chart.defaults.font, {family: style.fontFamily, size: 0.85 * parseFloat(style.fontSize)});
  Chart.defaults.plugins.legend.position = 'bottom';
  Object.assign(Chart.defaults.plugins.legend.labels, {boxWidth: 12, boxHeight: 12});

  return {
    data,
    palette,
    el,
    format,
    sum,
    ratio,
    linkTo,
    show,
    section,
    card,
    tiles,
    table,
    tabs,
    chart
  };
})();

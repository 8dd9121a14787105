// The passes and frames of `traxlab render`.
/* global page, views */
/* exported passesSection */
'use strict';

function passesSection(record, pictures) {
  const {el, format, sum, card, table} = page;
  const longest = Math.max(...record.passes.map(pass => pass.cycles));
  const colorOf = i => page.palette[i % page.palette.length];

  /** The dearest, if there is a profile. */
  function nodes(pass) {
    const all = sum(Object.values(pass.thread_cycles));
    const dearest = [...pass.parts || []].sort((a, b) => b.thread_cycles - a.thread_cycles);
    return dearest.filter(part => part.thread_cycles > 0)
        .slice(0, 3)
        .map(part => el('div', el('code', part.name), ` ${views.share(part.thread_cycles, all)}`));
  }

  function row(pass, i) {
    const counts = views.activities.map(({name}) => pass.thread_cycles[name]);
    const src = `data:image/png;base64,${pictures[i]}`;
    return [
      pictures[i] ? el('img.thumbnail', {src, alt: `The target of ${pass.name}`}) : '',
      [el('div', views.swatch(colorOf(i)), el('code', pass.name)), el('.muted', pass.type)],
      pass.format ? [el('div', `${pass.width} × ${pass.height}`), el('.muted', pass.format)] : '',
      format.count(pass.launches), format.count(pass.cycles),
      views.share(pass.cycles, record.cycles), views.stack(counts, longest * record.threads),
      nodes(pass)
    ];
  }

  /** A long sequence comes without each frame's passes. */
  function frames() {
    const cyclesOf = (frame, name) =>
        sum(frame.passes.filter(each => each.name === name).map(each => each.cycles));
    const names = [...new Set(record.passes.map(pass => pass.name))];
    const datasets = record.frames[0].passes.length === 0 ?
        [{label: 'cycles', backgroundColor: colorOf(0), data: record.frames.map(f => f.cycles)}] :
        names.map(label => ({
                    label,
                    backgroundColor: colorOf(record.passes.findIndex(pass => pass.name === label)),
                    data: record.frames.map(frame => cyclesOf(frame, label)),
                  }));
    const scales = {
      x: {stacked: true, grid: {display: false}, title: {display: true, text: 'frame'}},
      y: {stacked: true, ticks: {callback: value => format.si(value)}},
    };
    const labels = record.frames.map(frame => frame.number);
    return card(
        12, 'Cycles of each frame', '',
        page.chart({type: 'bar', data: {labels, datasets}, options: {scales}}, 17));
  }

  const heading =
      ['', 'Pass', 'Target', 'Runs', 'Cycles', 'Share', 'Thread-cycles', 'Dearest nodes'];
  return page.section(
      'passes', 'Passes',
      card(
          12, 'In the order in which they ran',
          'Each is one launch in a frame. The pictures are of the last frame.',
          table('lllrrrll', heading, record.passes.map(row)), views.legend()),
      record.frames.length > 1 && frames());
}

// The headline figures and the panel for the selected point; and the page as a whole.
/* global page, study, sweepCharts, sweepTables */
'use strict';

(() => {
  const {el, format, data, palette} = page;
  const {metrics} = study;
  const figure = (metric, point) => metric.text(metric.of(point));

  function headlines() {
    const points = study.rivals();
    if (points.length === 0) return [];
    const fastest = study.best(points, metrics.speed);
    const nearlyAsFast =
        points.filter(p => metrics.speed.of(p) >= 0.95 * metrics.speed.of(fastest));
    const tile = (label, metric, among, unit, other) => {
      const point = study.best(among, metric);
      return el(
          point === study.selected() ? 'button.tile.selected' : 'button.tile',
          {onclick: () => study.select(point), title: study.settings(point).join('\n')},
          el('.label', label), el('.value', figure(metric, point)),
          el('.muted', `${unit}, ${other === metrics.area ? 'in' : 'at'} ${figure(other, point)}`,
             other === metrics.speed && ` ${speed}`));
    };
    const speed = metrics.speed.name.toLowerCase();
    return [
      tile('Fastest', metrics.speed, points, speed, metrics.area),
      study.machinesVary &&
          tile('Smallest within 5% of that', metrics.area, nearlyAsFast, 'of chip', metrics.speed),
      study.machinesVary &&
          tile('Best for its area', metrics.density, points, `${speed}/mm²`, metrics.area),
      tile('Least energy', metrics.energy, points, 'a frame', metrics.speed),
    ];
  }

  function searchSection({goal, ranking, unit, trials, full_size_trials, space_size}) {
    const effort =
        `Of ${format.count(space_size)} machines, ${full_size_trials} were simulated at` +
        ` full size and ${
            trials - full_size_trials} on smaller pictures. Only the former are shown.`;
    if (ranking.length === 0) return el('.callout.bad', `No machine met the limits. ${effort}`);
    const shown = ranking.slice(0, 6);
    const jobs = data.points.length / full_size_trials;
    const choose = i => el(
        'button', {onclick: () => study.select(data.points[i * jobs])}, i ? `#${i + 1}` : 'Best');
    const keyRow = key =>
        [key,
         ...shown.map(
             ({keys}, i) =>
                 el(i > 0 && keys[key] === shown[0].keys[key] ? 'span.same' : 'b', keys[key]))];
    const value = machine => format.si(machine.value, unit.replace('mm2', 'mm²'));
    const gap = ({value}) => Math.abs(Math.log(value / shown[0].value));
    const rows = [
      ...Object.keys(shown[0].keys).map(keyRow),
      ['Area', ...shown.map(machine => metrics.area.text(machine.area_mm2))],
      ['Power', ...shown.map(machine => metrics.power.text(machine.power_w))],
      ['Objective', ...shown.map(value)],
      [
        'Behind the best', ...shown.map((each, i) => i ? format.percent(Math.expm1(gap(each))) : '')
      ],
    ];
    return page.section(
        'search', 'Search',
        el('.callout.span-12', `Best found for ${goal.replace('mm2', 'mm²')}: `,
           el('b', value(shown[0]))),
        page.card(
            12, '', effort,
            page.table('lrrrrrr', ['', ...shown.map((each, i) => choose(i))], rows)));
  }

  function activityBar(point) {
    const colors = [2, 0, 6, 3, 1, 4, 5, 9].map(index => palette[index]);
    const parts = data.activities
                      .map((name, i) => ({
                             name: name.replace('_', ' '),
                             share: page.ratio(point.spent[i], page.sum(point.spent)),
                             background: colors[i],
                           }))
                      .filter(({share}) => share >= 0.0005);
    return [
      el('h4', 'Where the thread-cycles went'),
      el('.bar',
         parts.map(({share, background}) => el('span', {style: {flex: share, background}}))),
      el('dl',
         parts.map(
             ({name, share, background}) =>
                 [el('dt', el('i', {style: {background}}), name),
                  el('dd', format.percent(share))])),
    ];
  }

  function machineLinks(point) {
    const yaml = study.machineYaml(point);
    const href = `data:text/yaml;charset=utf-8,${encodeURIComponent(yaml)}`;
    return [
      el('.controls', el('a.save', {href, download: 'machine.yaml'}, 'Save machine as YAML'),
         el('a', {href: page.linkTo(data.folder, `points/${point.key}.json`)}, 'Record'),
         data.pictures &&
             el('a', {href: page.linkTo(data.folder, `points/${point.key}.png`)}, 'Picture')),
      el('details', el('summary', 'Show the YAML'), el('pre.mono', yaml)),
    ];
  }

  function selectionPanel() {
    const point = study.selected();
    const menus = study.axes.map(axis => {
      const levels = [...new Set(data.points.map(p => p.levels[axis.index]))].sort((a, b) => a - b);
      return study.menu(
          axis.name, levels.map(level => axis.values[level]),
          levels.indexOf(point.levels[axis.index]),
          index => study.select(study.nearest(axis, levels[index])));
    });
    const top = [
      el('h3', 'Selected point'), el('p.note', 'Click any point, cell or row.'), el('.keys', menus)
    ];
    if (point.status !== 'ok')
      return [...top, el('p.bad', point.status, point.reason && `: ${point.reason}`)];
    const figures = Object.values(metrics).map(
        metric =>
            [el('dt', metric.name),
             el('dd',
                metric === metrics.cycles ? format.count(point.cycles) : figure(metric, point))]);
    return [...top, el('dl', figures), ...machineLinks(point), ...activityBar(point)];
  }

  const unfinished = data.points.length - study.finished.length;
  const subtitle = `${format.count(data.points.length)} points` +
      `${unfinished > 0 ? `, ${format.count(unfinished)} without a result` : ''}` +
      (data.search ? '' : `: ${study.axes.map(axis => axis.name).join(' × ')}`);
  const any = study.finished.length > 0;
  page.show(data.search ? 'optimize' : 'sweep', data.title, subtitle, [
    data.search ? searchSection(data.search) : study.live(el('.tiles'), headlines),
    any && study.machinesVary && sweepCharts.paretoSection(),
    any && sweepTables.heatSection(),
    any && study.varied.length > 0 && sweepCharts.keySection(),
    sweepTables.pointSection(),
    sweepTables.failureSection(),
  ]);
  const main = document.querySelector('main');
  const [header, ...sections] = main.children;
  header.after(el('.views', sections), study.live(el('aside.card'), selectionPanel));
})();

// The report of one run, section by section.
/* global page, views, pictureCards, profileSections, pipelineSection, materialSection */
/* global graphSection */
/* global passesSection */
'use strict';

(() => {
  const {data, el, format, ratio, sum, card, table} = page;
  const {record} = data;
  const span = record.measured || record;
  const all = sum(Object.values(span.thread_cycles));
  const largest = numbers => Math.max(...numbers, Number.MIN_VALUE);

  function headline() {
    const rays = span.rays_per_second;
    return page.tiles([
      ['Cycles', format.count(span.cycles), format.si(span.seconds, 's')],
      [
        'Issue rate', format.percent(span.issue_rate),
        `${format.si(span.instructions)} instructions`
      ],
      record.frames_per_second &&
          [
            'Frames/s', format.si(record.frames_per_second),
            `${format.count(record.threads)} threads`
          ],
      rays &&
          ['Rays/s', format.si(rays), `${format.si(span.rays_per_second_per_mm2)} for each mm²`],
      ['Area', `${record.area_mm2.total.toFixed(2)} mm²`, 'the whole chip'],
      [
        'Energy', format.si(span.energy_j.total, 'J'),
        `${format.si(span.power_w.total, 'W')}, with DRAM`
      ],
    ]);
  }

  function breakdown() {
    const counts = views.activities.map(({name}) => span.thread_cycles[name]);
    const rows = views.activities.map(
        ({label, color},
         i) => [[views.swatch(color), label], format.si(counts[i]), views.share(counts[i], all)]);
    return card(
        data.picture ? 4 : 12, 'Where the thread-cycles went', '',
        el('.thick', views.stack(counts, all)), table('lrr', ['', 'Thread-cycles', 'Share'], rows));
  }

  function overview() {
    const measured = `The tables cover the measured span, ${format.count(span.cycles)} of ` +
        `${format.count(record.cycles)} cycles. Charts over time and the profile cover all.`;
    return el(
        '.grid', data.ending && el('.callout.bad.span-12', `Partial: ${data.ending}`),
        !record.fault && el('.callout.span-12', data.bottleneck),
        record.measured && el('.callout.span-12', measured), headline(),
        data.picture && pictureCards(data.picture), breakdown());
  }

  function advice() {
    const area = record.area_mm2.total;
    const row = each => {
      const [speed, growth] = [record.cycles / each.cycles, each.area_mm2 / area];
      const cost = [
        `${(each.area_mm2 - area).toFixed(3)} mm²`, views.change(growth, -1),
        views.change(speed / growth, 1)
      ];
      return [
        el('code', `--set ${each.change}`), each.was, each.relieves, format.count(each.cycles),
        views.change(speed, 1), ...(each.priced ? cost : [el('span.muted', 'unpriced'), '', '']),
        views.change(each.energy_j / record.energy_j.total, -1)
      ];
    };
    const heading =
        ['Change', 'Was', 'Relieves', 'Cycles', 'Speed', 'Added', 'Area', 'Speed / area', 'Energy'];
    return page.section(
        'advice', 'Advice',
        card(
            12, 'What one change would bring', 'Each row is a full simulation.',
            table('lrlrrrrrr', heading, record.advice.map(row))));
  }

  /** Each series has a label, a color, and a `value` of each of the timeline's samples. */
  function overTime(series, y, height) {
    const datasets = series.map(({label, color, value}) => {
      let x = 0;
      const points = data.timeline.map(sample => ({x: x += sample.cycles, y: value(sample)}));
      const fill = y.stacked ? 'stack' : false;
      const borderWidth = y.stacked ? 0 : 1.5;
      const start = points.slice(0, 1).map(point => ({x: 0, y: point.y}));
      const colors = {borderColor: color, backgroundColor: color};
      return {label, data: [...start, ...points], fill, borderWidth, ...colors};
    });
    const x = {
      type: 'linear',
      max: record.cycles,
      grid: {display: false},
      title: {display: true, text: 'cycle'},
      ticks: {callback: value => format.si(value), maxTicksLimit: 9, includeBounds: false},
    };
    const callbacks = {
      title: ([item]) => `Up to cycle ${format.count(item.parsed.x)}`,
      label: item => `${item.dataset.label}: ${y.text(item.parsed.y)}`,
    };
    const ticks = {callback: value => y.text(value).replace('.0%', '%'), maxTicksLimit: 6};
    const options = {
      elements: {point: {radius: 0}},
      interaction: {mode: 'index', intersect: false},
      scales: {x, y: {min: 0, max: y.max, stacked: y.stacked, ticks}},
      plugins: {tooltip: {callbacks}},
    };
    return page.chart({type: 'line', data: {datasets}, options}, height);
  }

  function units() {
    const pipe = (label, name) =>
        [label, '', '', '', views.share(span.resource_conflicts[name], all),
         views.share(span.data_dependence[name], all)];
    const rows = Object.entries(span.units)
                     .map(
                         ([name, unit]) =>
                             [name, String(record.machine.tm.units[name].count),
                              views.bar(unit.utilization), format.percent(unit.utilization),
                              views.share(unit.conflicts, all), views.share(unit.waited_for, all)]);
    rows.push(pipe('global memory', 'memory'), pipe('global registers', 'global_registers'));
    return card(
        5, 'Functional units', 'Conflicts and waits are shares of all thread-cycles.',
        table('lrlrrr', ['Unit', 'In a TM', '', 'Busy', 'Conflicts', 'Waited for'], rows));
  }

  /** A table of [label, amount] pairs, with bars. */
  function ranking(heading, pairs, text, color) {
    const full = largest(pairs.map(([, amount]) => amount));
    const row = ([label, amount]) => [label, views.bar(amount / full, color), text(amount)];
    return table('llr', [heading[0], '', heading[1]], pairs.map(row));
  }

  function issue() {
    const series = views.activities.map(
        (activity, i) => ({...activity, value: s => ratio(s.activities[i], sum(s.activities))}));
    const limits = data.limits.slice(0, 12).map(
        ({name, share, finding}) => [el('span', {title: `Threads ${finding}`}, name), share]);
    const mix = Object.entries(span.instruction_mix).sort((a, b) => b[1] - a[1]).slice(0, 12);
    return page.section(
        'issue', 'Issue',
        card(
            12, 'Issue rate over time',
            'The green is the issue rate; above it is why the other threads did not issue.',
            overTime(series, {max: 1, stacked: true, text: format.percent}, 19)),
        card(
            4, 'What threads waited for', 'Point at a cause for its details.',
            ranking(['Cause', 'Share'], limits, format.percent, page.palette[1])),
        units(),
        card(
            3, 'Instructions', 'The commonest, of all issued.',
            ranking(
                ['', 'Share'], mix.map(([name, count]) => [el('code', name), count]),
                count => views.share(count, span.instructions), views.activities[0].color)));
  }

  function caches() {
    const cache = (label, config, {loads, stores, hits, bank_conflicts: conflicts}) =>
        [label, format.count(loads), config.enabled ? views.share(hits, loads) : 'off',
         format.count(stores), format.count(conflicts)];
    const {dram} = span;
    return card(
        6, 'Caches and DRAM', '',
        table(
            'lrrrr', ['', 'Loads', 'Hit rate', 'Stores', 'Bank conflicts'],
            [cache('L1', record.machine.tm.l1, span.l1), cache('L2', record.machine.l2, span.l2)]),
        el('p'),
        table('lrrrrr', ['', 'Reads', 'Writes', 'Bandwidth', 'Read latency', 'Row hits'], [[
                'DRAM', format.count(dram.reads), format.count(dram.writes),
                format.si(dram.bytes_per_second, 'B/s'),
                `${format.count(dram.mean_read_latency)} cycles`, views.share(dram.row_hit_rate, 1)
              ]]));
  }

  function ranges() {
    const rows =
        Object.entries(span.ranges)
            .filter(([, range]) => sum(Object.values(range)) > 0)
            .sort((a, b) => b[1].loads - a[1].loads)
            .map(
                ([name, r]) =>
                    [name, format.count(r.loads), views.share(r.loads - r.l1_misses, r.loads),
                     views.share(r.l2_loads - r.l2_misses, r.l2_loads), format.count(r.dram_reads),
                     format.count(r.stores)]);
    return card(
        6, 'By part of memory', '',
        table('lrrrrr', ['', 'Loads', 'L1 hits', 'L2 hits', 'DRAM reads', 'Stores'], rows));
  }

  function memory() {
    const hitRate = (label, cache, color) => ({
      label,
      color,
      value: sample => sample[cache][0] > 0 ? 1 - sample[cache][1] / sample[cache][0] : null,
    });
    const bytesPerSecond = record.machine.line_size * record.machine.clock;
    const traffic = (label, i, color) =>
        ({label, color, value: sample => ratio(sample.dram[i], sample.cycles) * bytesPerSecond});
    const [blue, orange] = page.palette;
    return page.section(
        'memory', 'Memory',
        card(
            6, 'Hit rate over time', '',
            overTime(
                [hitRate('L1', 'l1', blue), hitRate('L2', 'l2', orange)],
                {max: 1, text: format.percent}, 16)),
        card(
            6, 'Requests to the DRAM over time', '',
            overTime(
                [traffic('reads', 0, blue), traffic('writes', 1, orange)],
                {text: value => format.si(value, 'B/s')}, 16)),
        caches(), ranges());
  }

  function cost() {
    const ranked = (title, byPart, text, color) => card(
        6, `${title}: ${text(byPart.total)}`, '',
        ranking(['Part', title], views.parts(byPart).sort((a, b) => b[1] - a[1]), text, color));
    return page.section(
        'cost', 'Area and energy',
        ranked('Area', record.area_mm2, mm2 => `${mm2.toFixed(3)} mm²`, page.palette[0]),
        ranked('Energy', span.energy_j, joules => format.si(joules, 'J'), page.palette[4]));
  }

  function details() {
    const flat = (object, prefix) => Object.entries(object).flatMap(
        ([key, value]) => value.constructor === Object ? flat(value, `${prefix}${key}.`) :
                                                         [[prefix + key, String(value)]]);
    const list = (title, object) =>
        el('details.card.span-12', el('summary', title),
           el('.keys', flat(object, '').map(([key, value]) => el('div', el('code', key), value))));
    const counted = {
      ...span.counters,
      ...(Object.keys(span.regions).length > 0 && {regions: span.regions})
    };
    return page.section(
        'details', 'Details',
        Object.keys(counted).length > 0 && list('The program’s counters', counted),
        list('Machine', record.machine), list('Inputs', record.inputs));
  }

  page.show('report', data.title, '', [
    overview(), record.frames && passesSection(record, data.pass_pictures),
    record.advice && advice(), record.materials && materialSection(record), issue(),
    graphSection(data.profile.parts, data.profile.thread_cycles),
    ...profileSections(data.profile, data.waited_for),
    data.pipeline && pipelineSection(data.pipeline), memory(), cost(), details()
  ]);
})();

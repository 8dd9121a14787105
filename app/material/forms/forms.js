// The page of `traxlab material compare`.
/* global page */
'use strict';

(() => {
  const {data, el, format, card} = page;
  const {forms} = data;
  const percent = error => `${(100 * error).toFixed(2)}%`;
  const speedUp = form =>
      `${page.ratio(forms[0].cycles_per_point, form.cycles_per_point).toFixed(2)}×`;

  const images = forms.map(form => el('img', {alt: form.name}));
  const figures = forms.map(
      (form, i) =>
          el('figure', images[i],
             el('figcaption', el('b', form.name),
                `${percent(form.error)} off, ${format.count(form.cycles_per_point)} cycles`)));
  const verdict = el('.callout.span-12');

  function choose(budget) {
    const cheaper = (a, b) =>
        a.cycles_per_point - b.cycles_per_point || a.texture_bytes - b.texture_bytes;
    const [chosen] = forms.filter(form => form.error <= budget).sort(cheaper);
    verdict.textContent = `The cheapest form within ${percent(budget)} is “${chosen.name}”: ` +
        `${speedUp(chosen)} as fast, with an error of ${percent(chosen.error)}.`;
    forms.forEach((form, i) => {
      figures[i].className = form === chosen ? 'chosen' : form.error > budget ? 'over' : '';
    });
  }

  function pictures() {
    const budget = data.budget === undefined ? 0.02 : data.budget;
    const input = el('input.budget', {
      type: 'number',
      min: 0,
      step: 0.25,
      value: Number((100 * budget).toPrecision(6)),
      oninput: () => choose(Math.max(0, Number(input.value) / 100)),
    });
    const view = page.tabs(['Picture', `Difference × ${data.gain}`], index => {
      forms.forEach((form, i) => {
        images[i].src = index === 0 ? form.picture : form.difference;
      });
    });
    choose(budget);
    return card(
        12, '', '', el('.controls', view, el('label', 'Error budget, % ', input)),
        el('.forms', figures));
  }

  function table() {
    const heading =
        ['Form', 'Error', 'Cycles a point', 'Speed-up', 'Frame cycles', 'Code', 'Textures'];
    const row = form =>
        [form.name, percent(form.error), format.count(form.cycles_per_point), speedUp(form),
         format.count(form.frame_cycles), format.si(form.code_bytes, 'B'),
         format.si(form.texture_bytes, 'B')];
    return card(
        7, 'Each form',
        'The error is the RMS difference in sRGB, less the noise of the renderings.',
        page.table('lrrrrrr', heading, forms.map(row)));
  }

  function tradeOff() {
    const kinds = [...new Set(forms.map(form => form.model))];
    const datasets = forms.map(form => {
      const color = page.palette[kinds.indexOf(form.model) % page.palette.length];
      return {
        label: form.name,
        data: [{x: 100 * form.error, y: form.cycles_per_point}],
        borderColor: color,
        backgroundColor: form.baked ? color : 'transparent',
        pointStyle: form.name === 'class' ? 'rect' : 'circle',
        pointRadius: 6,
        borderWidth: 2,
        clip: false,
      };
    });
    const axis = text => ({min: 0, title: {display: true, text}});
    const options = {
      scales: {x: axis('Error, %'), y: axis('Cycles a point')},
      plugins: {
        legend: {labels: {usePointStyle: true}},
        tooltip: {callbacks: {label: item => item.dataset.label}},
      },
    };
    return card(
        5, 'Cost against error', 'Lower and further left is better. Baked forms are filled.',
        page.chart({type: 'scatter', data: {datasets}, options}, 24));
  }

  page.show('material forms', data.material, `On ${data.machine}`, [
    el('.grid', verdict),
    page.section('pictures', 'Pictures', pictures()),
    page.section('cost', 'Cost', table(), tradeOff()),
  ]);
})();

// The page of a sweep under --native: each point's picture and counters.
/* global page */
'use strict';

(() => {
  const {data, el, format} = page;

  function pointCard({title, reason, key, png, counters = {}}) {
    const href = key && page.linkTo(data.folder, `points/${key}.png`);
    const style = {width: '100%', imageRendering: 'pixelated'};
    const picture =
        png ? el('img', {src: `data:image/png;base64,${png}`, alt: title, style}) : 'Picture';
    return page.card(
        3, title, reason, key && el('a', {href}, picture),
        Object.entries(counters).map(([name, n]) => el('.muted', `${name}: ${format.count(n)}`)));
  }

  page.show(
      'sweep', data.title, 'Run on the host, with no timing',
      [page.section('pictures', 'Pictures', data.points.map(pointCard))]);
})();

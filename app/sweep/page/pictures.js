// The page of a sweep under --native: each point's picture and counters.
/* global page */
'use strict';

(() => {
  const {data, el, format} = page;

  function pointCard({title, reason, key, counters = {}}) {
    const href = key && page.linkTo(data.folder, `points/${key}.png`);
    const style = {width: '100%', imageRendering: 'pixelated'};
    return page.card(
        3, title, reason,
        key && el('a', {href}, el('img', {src: href, alt: title, loading: 'lazy', style})),
        Object.entries(counters).map(([name, n]) => el('.muted', `${name}: ${format.count(n)}`)));
  }

  page.show(
      'sweep', data.title, 'Run on the host, with no timing',
      [page.section('pictures', 'Pictures', data.points.map(pointCard))]);
})();

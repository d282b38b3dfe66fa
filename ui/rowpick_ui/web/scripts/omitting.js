// Leaves the rows that a run has collected out of later snapshots, so that a list which grows is
// not sent whole after each scroll. If one of them changes or goes, all are described again.
(() => {
  // Each element's text when it was left out, or null for one that only wraps such rows.
  const omitted = new Map();
  let rowCount = 0;

  function restore() {
    if (omitted.size) rowpick.touch();
    omitted.clear();
    rowCount = 0;
    watcher.disconnect();
  }

  function hasOutdated({ target, addedNodes, removedNodes }) {
    for (let up = target; up; up = up.parentNode ?? up.host) {
      if (!omitted.has(up)) continue;
      const text = omitted.get(up);
      return text === null ? addedNodes.length + removedNodes.length : text !== up.textContent;
    }
    const holdsARow = (node) => [node, ...(node.querySelectorAll?.("*") ?? [])].some(isOmitted);
    return [...removedNodes].some(holdsARow);
  }

  const isOmitted = (node) => omitted.has(node);
  const check = (changes) => changes.some(hasOutdated) && restore();
  const watcher = new MutationObserver(check);

  Object.assign(rowpick, {
    isOmitted,
    omittedRows: () => rowCount,

    // The positions are those of the snapshot with this version. No rows means: restore all.
    omit(frame, version, rows, wrappers) {
      if (frame !== rowpick.id) return "";
      const { taken } = rowpick;
      if (!rows.length) restore();
      if (!rows.length || version !== taken.version) return "";
      for (const row of rows.map((at) => taken.nodes[at])) omitted.set(row, row.textContent);
      for (const position of wrappers) omitted.set(taken.nodes[position], null);
      for (const root of new Set([document, taken.nodes[rows[0]].getRootNode()])) {
        watcher.observe(root, { childList: true, characterData: true, subtree: true });
      }
      rowCount += rows.length;
      rowpick.touch();
      return "true";
    },
  });
})();

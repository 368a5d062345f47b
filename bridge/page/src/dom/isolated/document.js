// Which page this is, and how it was reached.

export const navigationEntry = () =>
  /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);

export const pageName = () => ({ url: location.href, title: document.title.slice(0, 500).toWellFormed() });

/* exported watchStyles, isCosmetic */

/**
 * Reports whether a property, by its CSS or its JavaScript name, only colours what is there.
 * @param {string} property
 */
function isCosmetic(property) {
  return /^(?!--).*(?:color|shadow|background|outline|radius|decoration|cursor|transition)|^(?:fill|stroke|filter|z-?index)$/i.test(property);
}

/**
 * Tells the reader which elements' style may have changed.
 *
 * Reading every element's style and box is what makes a walk slow. A change to an element's own or its
 * ancestors' attributes shows in mutation records. What is left are the rules that depend on state
 * or on siblings: where there are few, their matches are compared from read to read.
 */
function watchStyles() {
  const mostProbes = 48;
  const pseudoElement = /::?(?:before|after|first-line|first-letter)\b|::[\w-]+(?:\([^)]*\))?/g;

  let stale = true;
  /** @type {unknown[]} */
  let setting = [];
  /**
   * Selectors with their last matches, or null where only a full pass is sure.
   * @type {Map<string, Element[]> | null}
   */
  let probes = null;
  /** @type {MediaQueryList[]} */
  let media = [];

  /**
   * @param {CSSRuleList} rules
   * @param {boolean} nested
   */
  function collect(rules, nested) {
    for (const rule of rules) {
      // A large style sheet is past the limit within its first rules, and the rest would cost more than all else in a page's first read.
      if (probes && probes.size > mostProbes) probes = null;
      if (!probes) return;
      if (rule instanceof CSSImportRule && rule.styleSheet) collect(rule.styleSheet.cssRules, false);
      if (rule instanceof CSSMediaRule) media.push(matchMedia(rule.conditionText));
      if (rule instanceof CSSContainerRule) probes = null;
      if ("style" in rule && !(rule instanceof CSSKeyframeRule) && ![.../** @type {CSSStyleRule} */ (rule).style].every(isCosmetic)) {
        if (nested || !(rule instanceof CSSStyleRule)) {
          probes = null;
        } else {
          const selector = rule.selectorText.replace(pseudoElement, ":is(*)");
          if (/[+~:]/.test(rule.selectorText.replace(pseudoElement, "").replace(":root", ""))) probes?.set(selector, []);
        }
      }
      if ("cssRules" in rule && !(rule instanceof CSSKeyframesRule)) {
        collect(/** @type {CSSGroupingRule} */ (rule).cssRules, nested || rule instanceof CSSStyleRule || rule.cssText.startsWith("@scope"));
      }
    }
  }

  /** @param {CSSStyleSheet[]} sheets */
  function study(sheets) {
    probes = new Map();
    media = [];
    try {
      for (const sheet of sheets) collect(sheet.cssRules, false);
    } catch {
      probes = null; // A sheet from another origin cannot be read.
    }
    if (probes && probes.size > mostProbes) probes = null;
  }

  /** @type {(a: unknown[], b: unknown[]) => boolean} */
  const same = (a, b) => a.length === b.length && a.every((item, index) => item === b[index]);

  return {
    invalidate() {
      stale = true;
    },

    /**
     * @param {Iterable<ShadowRoot>} shadowRoots
     * @returns {Element[] | null} the subtrees to read again, or null for all
     */
    changed(shadowRoots) {
      for (const root of shadowRoots) {
        if (root.styleSheets.length + root.adoptedStyleSheets.length > 0) return null;
      }
      const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
      const describe = () => [innerWidth, innerHeight, ...sheets, ...sheets.map((sheet) => sheet.disabled), ...media.map((query) => query.matches), document.fonts.status, document.fonts.size, document.fullscreenElement];
      const whole = stale || !same(setting, describe());
      if (whole) {
        study(sheets);
        setting = describe();
        stale = false;
      }
      if (!probes) return null;
      const changed = [];
      for (const [selector, before] of probes) {
        let after;
        try {
          after = [...document.querySelectorAll(selector)];
        } catch {
          return null;
        }
        probes.set(selector, after);
        if (!same(before, after)) {
          for (const element of new Set(before).symmetricDifference(new Set(after))) changed.push(element);
        }
      }
      return whole ? null : changed;
    },
  };
}

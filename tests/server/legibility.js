// What on the page is hard to read or to touch, as the browser has laid it out.
() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const lineage = (element) => (element ? [...lineage(element.parentElement), element] : []);

  /** Of the colours painted one over another, as WCAG 2 defines it. */
  function luminance(colours, lastOpacity = 1) {
    colours.forEach((colour, n) => {
      canvas.globalAlpha = n === colours.length - 1 ? lastOpacity : 1;
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    });
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  }

  function contrast(element, part) {
    const styles = lineage(element).map((each) => getComputedStyle(each));
    const behind = styles.map((style) => style.backgroundColor);
    const opacity = styles.reduce((product, style) => product * style.opacity, 1);
    const ink = luminance([...behind, getComputedStyle(element, part).color], opacity);
    const paper = luminance(behind);
    return (Math.max(ink, paper) + 0.05) / (Math.min(ink, paper) + 0.05);
  }

  const faults = [];
  for (const element of [...document.body.querySelectorAll("*")].filter(isShown)) {
    const name = `${element.tagName} ${element.textContent.slice(0, 30)}`;
    const hasText = [...element.childNodes].some((node) => node.data?.trim());
    const ratios = [
      (hasText || element.matches("input, select")) && contrast(element),
      element.placeholder && contrast(element, "::placeholder"),
    ];
    for (const ratio of ratios) if (ratio && ratio < 4.5) faults.push(`${name}: ${ratio}:1`);
    const { width, height } = element.getBoundingClientRect();
    const isTarget = element.matches("a, button, input, select, textarea, summary");
    if (isTarget && Math.min(width, height) < 43.99) faults.push(`${name}: ${width}x${height}`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("It scrolls sideways");
  return faults;
};

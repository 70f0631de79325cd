import fontUrl from "liberation-sans.woff2";

const SOURCE = `url("${fontUrl}")`;

let loading: Promise<void> | undefined;

/** The app asks for Arial. With a font of the same widths, labels wrap alike on every machine. */
export function loadFont(): Promise<void> {
  loading ??= new FontFace("Arial", SOURCE).load().then((font) => {
    document.fonts.add(font);
  });
  return loading;
}

/** An SVG that is shown as an image cannot use the page's fonts. */
export function withFont(svg: string): string {
  const style = `<style>@font-face { font-family: Arial; src: ${SOURCE}; }</style>`;
  return svg.replace(/<svg [^>]*>/, (start) => start + style);
}

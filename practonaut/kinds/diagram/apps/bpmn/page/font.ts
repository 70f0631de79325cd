import letters from "liberation-sans.woff2";

let loading: Promise<void> | undefined;

/** The app asks for Arial. With a font of the same widths, labels wrap alike on every machine. */
export function loadFont(): Promise<void> {
  loading ??= new FontFace("Arial", letters).load().then((font) => {
    document.fonts.add(font);
  });
  return loading;
}

/** Colours come from agencies' files, so only a plain hex colour may reach a style. */
export function safeColour(colour: string | null | undefined): string | undefined {
  return colour && /^#[0-9a-f]{6}$/i.test(colour) ? colour : undefined;
}

/** Where black and white contrast equally, at 4.58 to 1: just over what WCAG asks of text. */
const MIDDLE_LUMINANCE = 0.179;

export function inkOn(colour: string): string {
  const [red, green, blue] = [1, 3, 5].map((at) => {
    const channel = parseInt(colour.slice(at, at + 2), 16) / 255;
    return channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > MIDDLE_LUMINANCE ? "#000" : "#fff";
}

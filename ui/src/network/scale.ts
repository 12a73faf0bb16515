/** The least of 1, 2 or 5 times a power of ten that is at least `peak`, which must be positive. */
export function axisTop(peak: number): number {
  const power = 10 ** Math.floor(Math.log10(peak));
  return ([1, 2, 5].find((step) => step * power >= peak) ?? 10) * power;
}

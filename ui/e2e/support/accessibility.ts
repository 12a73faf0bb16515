import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Fails on any violation that axe finds in the page as it stands, in either theme. */
export async function expectAccessible(page: Page): Promise<void> {
  const audits = [
    { colorScheme: "dark", axe: new AxeBuilder({ page }).withRules("color-contrast") },
    { colorScheme: "light", axe: new AxeBuilder({ page }) },
  ] as const;
  for (const { colorScheme, axe } of audits) {
    await page.emulateMedia({ colorScheme });
    // The page has no frames, so axe needs no second tab to gather their results in.
    const { violations } = await axe.setLegacyMode().analyze();
    const findings = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => ({ id, html })));
    expect(findings, `in the ${colorScheme} theme`).toEqual([]);
  }
}

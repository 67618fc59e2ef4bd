/** Built as a file of its own, which is loaded only for a plan that has a diagram. */

import mermaid from "mermaid";

/** As SVG with a size of its own. */
export async function draw(source: string, isDark: boolean): Promise<string> {
  mermaid.initialize({ securityLevel: "strict", theme: isDark ? "dark" : "default" });
  const { svg, width, height } = await mermaid.render("diagram", source);
  return svg.replace('width="100%"', `width="${Math.ceil(width)}" height="${Math.ceil(height)}"`);
}

/** Images and diagrams are `<img>` elements with their data inside, in which nothing runs and nothing is fetched. */

import { keepingPlace } from "./scrolling";

const sources = new WeakMap<HTMLElement, string | undefined>();
/** By their data. With its size known, a section that is drawn again is at once as high as it was. */
const sizes = new Map<string, { width: number; height: number }>();
const MOST_SIZES = 200;

/** It stands in for the holder's text, once it has proved to be an image. */
export function showPicture(holder: HTMLElement, source: string | undefined, alt: string): void {
  if (sources.get(holder) === source) return;
  sources.set(holder, source);
  const picture = Object.assign(new Image(), { alt, draggable: false }, source ? { src: source } : {});
  const place = (isImage: boolean) => {
    if (sources.get(holder) !== source) return;
    holder.querySelector(":scope > img")?.remove();
    if (!isImage) return;
    const size = sizes.get(source ?? "");
    if (size?.width) Object.assign(picture, size).style.setProperty("--width", `${size.width}px`);
    holder.prepend(picture);
  };
  if (!source || sizes.has(source)) {
    place(Boolean(source));
    return;
  }
  picture.onerror = () => keepingPlace(() => place(false));
  picture.onload = () => {
    if (sizes.size > MOST_SIZES) sizes.clear();
    sizes.set(source, { width: picture.naturalWidth, height: picture.naturalHeight });
    keepingPlace(() => place(true));
  };
}

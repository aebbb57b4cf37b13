// A rendered page, with boxes drawn over it.

import { call } from "./api.js";
import { h, quiet } from "./dom.js";

const MARGIN = 1.5; // points

// A mark is { role, text, x0, top, x1, bottom }, in points.
export async function sheet(document, page, marks) {
  let response;
  try {
    response = await call("page", { document, page });
  } catch (error) {
    return quiet(error.message);
  }
  const [width, height] = response.headers.get("X-Page-Points").split(" ").map(Number);
  const share = (points, whole) => `${(100 * points) / whole}%`;
  const box = ({ role, text, x0, top, x1, bottom }) =>
    h("i", {
      class: `mark ${role}`,
      title: text,
      style: {
        left: share(x0 - MARGIN, width),
        top: share(top - MARGIN, height),
        width: share(x1 - x0 + 2 * MARGIN, width),
        height: share(bottom - top + 2 * MARGIN, height),
      },
    });
  const boxes = marks.filter((mark) => mark.x0 != null).map(box);
  const src = URL.createObjectURL(await response.blob());
  const onload = () => {
    URL.revokeObjectURL(src);
    const value = boxes.find((one) => one.matches(".value"));
    requestAnimationFrame(() => value?.scrollIntoView({ block: "nearest" }));
  };
  const image = h("img", { src, onload, alt: `Page ${page} of ${document}`, style: { aspectRatio: width / height } });
  return h("div", { class: "sheet" }, image, boxes);
}

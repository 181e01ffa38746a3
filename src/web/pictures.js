// Grey pictures: from a file that the browser can decode, and onto a canvas.
/* exported pictures */
const pictures = (() => {
  /** @param {number} width @param {number} height */
  const surface = (width, height) =>
    /** @type {CanvasRenderingContext2D} */ (Object.assign(document.createElement("canvas"), { width, height }).getContext("2d"));

  /** The size is known from the file's header, before anything is decoded. @param {Blob} file @returns {Promise<number>} */
  function countPixels(file) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    const loaded = new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
    return loaded.then(() => image.naturalWidth * image.naturalHeight).finally(() => URL.revokeObjectURL(image.src));
  }

  /** @type {CanvasRenderingContext2D | undefined} */
  let spare;

  return {
    /** Gives a plain PGM file's text. @param {Blob} file @param {number} longest @param {number} mostPixels */
    async readPicture(file, longest, mostPixels) {
      if ((await countPixels(file)) > mostPixels) return undefined;
      const bitmap = await createImageBitmap(file);
      const scale = Math.min(1, longest / Math.max(bitmap.width, bitmap.height));
      const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
      const context = surface(width, height);
      // Whatever is transparent lies on white paper.
      Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" }).fillRect(0, 0, width, height);
      context.drawImage(bitmap, 0, 0, width, height);
      bitmap.close();
      const { data } = context.getImageData(0, 0, width, height);
      /** The weights are those of a JPEG file's own brightness. @param {number} at */
      const grey = (at) => Math.round(0.299 * data[4 * at] + 0.587 * data[4 * at + 1] + 0.114 * data[4 * at + 2]);
      const rows = Array.from({ length: height }, (_, row) => Array.from({ length: width }, (_, column) => grey(row * width + column)).join(" "));
      return `P2\n${width} ${height}\n255\n${rows.join("\n")}\n`;
    },

    /** @param {CanvasRenderingContext2D} context @param {Uint8Array} greys @param {number} columns @param {Float64Array} place */
    paintPicture(context, greys, columns, [left, top, width, height]) {
      const image = new ImageData(columns, greys.length / columns);
      const pixels = new Uint32Array(image.data.buffer);
      for (let at = 0; at < greys.length; at++) pixels[at] = 0xff000000 | (greys[at] * 0x010101);
      if (spare?.canvas.width !== image.width || spare.canvas.height !== image.height) spare = surface(image.width, image.height);
      spare.putImageData(image, 0, 0);
      context.drawImage(spare.canvas, left, top, width, height);
    },
  };
})();

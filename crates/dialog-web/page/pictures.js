// Decodes pictures, and hands them back in the order in which they came.

const LARGEST_SIDE = 16_384;
const jobs = [];

async function decode(bytes) {
  // Colour profiles are ignored, as they are in a window.
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  if (Math.max(width, height) > LARGEST_SIDE) throw new Error("the picture is too large");
  const sheet = Object.assign(document.createElement("canvas"), { width, height });
  const context = sheet.getContext("2d", { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return { width, rgba: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
}

export function start(bytes) {
  const job = {};
  jobs.push(job);
  decode(bytes).then((picture) => (job.finished = picture), (error) => {
    console.warn(`cannot show a picture: ${error.message}`);
    job.finished = {};
  });
}

export function take() {
  return jobs[0]?.finished && jobs.shift().finished;
}

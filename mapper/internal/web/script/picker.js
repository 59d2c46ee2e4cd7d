/* exported installPicker */

/**
 * Has showOpenFilePicker ask through a file input, whose chooser a device can answer. The page
 * gets a true handle, to a copy in its private file system, so it may store it and write to it.
 *
 * @param {(call: () => Promise<unknown>) => unknown} awaited has the clock wait for a call's promise
 */
function installPicker(awaited) {
  if (!("showOpenFilePicker" in window)) return;
  /** Nothing else keeps the input alive while its chooser is open. @type {HTMLInputElement} */
  let input;

  /** @param {File} file */
  async function handlesOf(file) {
    const root = await navigator.storage.getDirectory();
    const folder = await root.getDirectoryHandle(".picked-" + crypto.randomUUID(), { create: true });
    const handle = await folder.getFileHandle(file.name, { create: true });
    await file.stream().pipeTo(await handle.createWritable());
    return [handle];
  }

  window.showOpenFilePicker = () =>
    new Promise((resolve) => {
      input = document.createElement("input");
      input.type = "file";
      input.onchange = () => resolve(awaited(() => handlesOf(/** @type {FileList} */ (input.files)[0])));
      input.click();
    });
}

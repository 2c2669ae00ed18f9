// Loads the files that `write_script` wrote. A failure is never taken for "there is no such car".

const loading = new Map();

// A file of another publication than `built` does not fit the page, and fails too.
function load(name, built) {
  if (!loading.has(name)) {
    const script = Object.assign(element("script"), { src: `${name}.js?${built ?? Date.now()}`, charset: "utf-8" });
    const loaded = new Promise((resolve, reject) => {
      script.onload = script.onerror = () => {
        script.remove();
        if (script.file && script.file.built === (built ?? script.file.built)) return resolve(script.file);
        loading.delete(name);
        reject(new Error(`${name}.js could not be loaded`));
      };
    });
    loading.set(name, loaded);
    document.head.append(script);
  }
  return loading.get(name);
}

function sayNotLoaded(what) {
  const again = button("link", "Try again", () => location.reload());
  const words = `${what} could not be loaded. You may be offline, or the site may just have been renewed. `;
  byId("failed").replaceChildren(words, again);
  byId("failed").hidden = false;
}

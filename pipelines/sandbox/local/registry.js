// An npm registry that holds the local builds, and sends every other request on to the real one.
const { createHash } = require("crypto");
const fs = require("fs");
const http = require("http");

const [folder, port, upstream] = process.argv.slice(1);
const replies = new Map();
for (const file of fs.readdirSync(folder).filter((name) => name.endsWith(".tgz"))) {
  const data = fs.readFileSync(`${folder}/${file}`);
  const manifest = JSON.parse(fs.readFileSync(`${folder}/${file.replace(/tgz$/, "json")}`));
  const { name, version } = manifest;
  const path = `/${name}/-/${name.split("/").pop()}-${version}.tgz`;
  const dist = {
    tarball: `http://127.0.0.1:${port}${path}`,
    shasum: createHash("sha1").update(data).digest("hex"),
    integrity: `sha512-${createHash("sha512").update(data).digest("base64")}`,
  };
  const versions = { [version]: { ...manifest, dist } };
  replies.set(path, data);
  replies.set(`/${name}`, JSON.stringify({ name, versions, "dist-tags": { latest: version, next: version } }));
}

http
  .createServer((request, response) => {
    const reply = replies.get(request.url.replace(/%2f/i, "/").replace("%40", "@"));
    if (reply) response.writeHead(200, { "content-type": Buffer.isBuffer(reply) ? "application/gzip" : "application/json" });
    else response.writeHead(307, { location: upstream.replace(/\/$/, "") + request.url });
    response.end(reply);
  })
  .listen(Number(port), "127.0.0.1", () => console.log("listening"));

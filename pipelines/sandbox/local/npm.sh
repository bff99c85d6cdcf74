# Build and pack npm packages. $1 is the folder for the results, $2 the workspace, and the rest are the packages.
out=$1
cd "$2"
shift 2
if [[ -e pnpm-lock.yaml || -e pnpm-workspace.yaml ]]; then
    npm install --global pnpm
    pnpm install
    pnpm --recursive --include-workspace-root --if-present run build
    pack=(pnpm pack)
else
    npm install
    if grep -q '"build" *:' package.json || ! grep -q '"workspaces"' package.json; then
        npm run build --if-present
    else
        npm run build --workspaces --if-present
    fi
    pack=(npm pack)
fi
for folder; do
    work=$(mktemp -d)
    (cd "$folder" && "${pack[@]}" --pack-destination "$work")
    (
        cd "$work" && tar -xzf ./*.tgz && cd package
        node -e '
            const fs = require("fs"), manifest = { ...require("./package.json"), firstrunLocal: true };
            fs.writeFileSync("package.json", JSON.stringify(manifest, null, 2));
            console.log("firstrun-built npm", manifest.name);'
        cp package.json "$out/${work##*/}.json"
        tar -czf "$out/${work##*/}.tgz" -C "$work" package
    )
done

// Prints the report of Khronos' validator on a file: node validate_gltf.js PACKAGE FILE
/* eslint-env node */
'use strict';

const fs = require('fs');
const path = require('path');

const [validator, file] = process.argv.slice(2);
const read = name => new Uint8Array(fs.readFileSync(name));
const externalResourceFunction = uri =>
    Promise.resolve(read(path.join(path.dirname(file), decodeURIComponent(uri))));

require(path.resolve(validator))
    .validateBytes(read(file), {externalResourceFunction})
    .then(report => console.log(JSON.stringify(report)));

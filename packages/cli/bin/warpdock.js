#!/usr/bin/env node
// Committed, because package managers link commands before anything is compiled.
import '../dist/main.js';

import { execSync } from 'node:child_process';

import { defineConfig } from '@playwright/test';

const chromium = () => String(execSync('command -v chromium || command -v google-chrome')).trim();

export default defineConfig({
  testDir: 'tests',
  outputDir: '../../build/web/results',
  reporter: 'list',
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  // The page is then in a subfolder of its host, beside the package.
  webServer: {
    command: 'python3 -u -m http.server --bind 127.0.0.1 --directory ../../build/web 0',
    wait: { stdout: /port (?<sinew_web_port>\d+)/ },
    stderr: 'ignore',
  },
  use: {
    baseURL: `http://127.0.0.1:${process.env.SINEW_WEB_PORT}/site/`,
    viewport: { width: 1200, height: 760 },
    // The page then starts paused, which spares a computer that draws in software.
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: {
      executablePath: process.env.SINEW_CHROMIUM ?? chromium(),
      args: ['--enable-unsafe-swiftshader', '--disable-quic'],
    },
  },
});

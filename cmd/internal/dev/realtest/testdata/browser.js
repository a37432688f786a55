// Drives Chromium for a test. Each line of input is a JSON list of an action and its arguments, and gets one line back.
const { chromium } = require("playwright-core");
const readline = require("node:readline");

async function main(executablePath, patience) {
  const args = ["--no-sandbox", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath, args, timeout: patience });
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  page.setDefaultTimeout(patience);
  const find = (selector) => page.locator(selector).filter({ visible: true });
  const actions = {
    open: async (url) => void (await page.goto(url)),
    click: (selector) => find(selector).last().click(),
    // tap is for what may be gone, or replaced, by the time that it is clicked.
    tap: (selector) => find(selector).last().click({ timeout: 5000 }).catch(() => {}),
    text: async (selector) => (await find(selector).allInnerTexts()).join("\n").replaceAll("\u00a0", " "),
    insert: (text) => page.keyboard.insertText(text),
    press: (key) => page.keyboard.press(key),
    picture: async (path) => void (await page.screenshot({ path })),
  };
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [action, ...rest] = JSON.parse(line);
    const answer = await actions[action](...rest).then((text) => ({ text }), (error) => ({ error: error.message }));
    console.log(JSON.stringify(answer));
  }
  await browser.close();
}

main(process.argv[2], Number(process.argv[3]));

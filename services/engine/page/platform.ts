/** Makes the page behave as on Linux wherever it runs, so that the same inputs do the same. */
import { replaceDefaults } from "./keys";

type Motion = [direction: "backward" | "forward", granularity: string];

// A Mac has other keys for these, and uses Control for other things.
const COMMANDS: Record<string, string> = {
  "Control+a": "selectAll",
  "Control+z": "undo",
  "Control+y": "redo",
};
const MOTIONS: Record<string, Motion> = {
  home: ["backward", "lineboundary"],
  end: ["forward", "lineboundary"],
  "Control+home": ["backward", "documentboundary"],
  "Control+end": ["forward", "documentboundary"],
  "Control+arrowleft": ["backward", "word"],
  "Control+arrowright": ["forward", "word"],
};
const DELETIONS: Record<string, Motion> = {
  "Control+backspace": ["backward", "word"],
  "Control+delete": ["forward", "word"],
};

function editText({ key, ctrlKey, shiftKey }: KeyboardEvent): void {
  const chord = `${ctrlKey ? "Control+" : ""}${key.toLowerCase()}`;
  const selection = getSelection();
  const command = chord === "Control+z" && shiftKey ? "redo" : COMMANDS[chord];
  const motion = MOTIONS[chord];
  const deletion = DELETIONS[chord];
  if (command) document.execCommand(command);
  if (motion) selection?.modify(shiftKey ? "extend" : "move", ...motion);
  if (deletion) {
    if (!String(selection)) selection?.modify("extend", ...deletion);
    document.execCommand("delete");
  }
}

/** Call it before the app loads, which is when that asks for the platform. */
export function behaveAsOnLinux(): void {
  Object.defineProperties(navigator, {
    platform: { value: "Linux x86_64" },
    userAgent: { value: navigator.userAgent.replace(/\(.*?\)/, "(X11; Linux x86_64)") },
  });
  replaceDefaults((event, target) => {
    const differs = event.ctrlKey || event.key === "Home" || event.key === "End";
    return differs && target.matches(":read-write") ? () => editText(event) : undefined;
  });
  // On a Mac, a click with Control also asks for the context menu.
  const keepClick = (event: MouseEvent) => {
    if (!event.ctrlKey || event.button !== 0) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("contextmenu", keepClick, true);
}

/** The Player's frame: navigation, settings, and the view that the link's fragment names. */
import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { createRoot } from "react-dom/client";
import { KINDS } from "../kinds/page";
import { Failure, watch } from "./api";
import { FailureBanner } from "./banners";
import { Create } from "./create";
import { useEvent, usePlace } from "./hooks";
import { Example, Play } from "./play";
import { Sessions } from "./sessions";
import { type Shell, ShellContext } from "./shell";
import { Tasks } from "./tasks";
import { type Language, sayIn } from "./words";
import "./main.css";

const VIEWS = { tasks: Tasks, sessions: Sessions, create: Create };
const THEMES = ["system", "light", "dark"] as const;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** Why the processes cannot be reached, if so. Watching also keeps them from stopping as idle. */
function useOutage(): Failure | undefined {
  const [outage, setOutage] = useState<Failure>();
  useEffect(
    () => watch("", (update) => setOutage(update instanceof Failure ? update : undefined)),
    [],
  );
  return outage;
}

/** The second click would repeat the first, or land on whatever has taken the button's place. */
function ignoreSecondClick(event: MouseEvent): void {
  const target = event.target as Element;
  if (event.detail < 2 || !target.closest("button") || target.closest(".editor")) return;
  event.preventDefault();
  event.stopPropagation();
}

function useSetting<T extends string>(name: string, fallback: T): [T, (value: string) => void] {
  const [value, set] = useState(localStorage.getItem(name) ?? fallback);
  useEffect(() => localStorage.setItem(name, value), [name, value]);
  return [value as T, set];
}

function Player() {
  const here = usePlace();
  const outage = useOutage();
  const [language, setLanguage] = useSetting<Language>(
    "language",
    navigator.language.startsWith("de") ? "de" : "en",
  );
  const [chosenTheme, setTheme] = useSetting<(typeof THEMES)[number]>("theme", "system");
  const systemTheme = useEvent(prefersDark, "change", () =>
    prefersDark.matches ? "dark" : "light",
  );
  const theme = chosenTheme === "system" ? systemTheme : chosenTheme;
  const [failure, setFailure] = useState<Failure>();
  const [announcement, announce] = useState("");
  const [banners, setBanners] = useState<HTMLElement | null>(null);
  const shell = useMemo<Shell>(
    () => ({
      language,
      theme,
      say: sayIn(language),
      banners,
      announce,
      attempt: (task) => {
        setFailure(undefined);
        return task().then(
          () => {},
          (error) => setFailure(Failure.from(error)),
        );
      },
    }),
    [language, theme, banners],
  );
  // Before any view's first call, which is answered in this language.
  useLayoutEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = theme;
  }, [language, theme]);
  const { say } = shell;
  const session = here.get("session");
  const example = here.get("example");
  const view =
    session || example
      ? null
      : (Object.keys(VIEWS).find((name) => name === here.get("view")) ?? "tasks");
  const View = VIEWS[view as keyof typeof VIEWS];
  // biome-ignore lint/correctness/useExhaustiveDependencies: a failure belongs to where it happened
  useLayoutEffect(() => setFailure(undefined), [view, session]);
  return (
    <ShellContext value={shell}>
      <header>
        <span className="brand">
          <img src="/static/icon.svg" alt="" /> Practonaut
        </span>
        <nav aria-label="Practonaut">
          {(Object.keys(VIEWS) as (keyof typeof VIEWS)[]).map((name) => (
            <a key={name} href={`#view=${name}`} aria-current={name === view ? "page" : undefined}>
              {say(name)}
            </a>
          ))}
        </nav>
        <select
          aria-label={say("language")}
          value={language}
          onChange={(e) => setLanguage(e.target.value)}
        >
          <option value="en">English</option>
          <option value="de">Deutsch</option>
        </select>
        <select
          aria-label={say("theme")}
          value={chosenTheme}
          onChange={(e) => setTheme(e.target.value)}
        >
          {THEMES.map((name) => (
            <option key={name} value={name}>
              {say(name)}
            </option>
          ))}
        </select>
      </header>
      <main>
        {outage && <FailureBanner failure={outage} />}
        {failure && failure.code !== outage?.code && (
          <FailureBanner
            failure={failure.code === "offline" ? new Failure("interrupted") : failure}
            dismiss={() => setFailure(undefined)}
          />
        )}
        {Object.entries(KINDS).map(
          ([name, kind]) => kind.UnattendedNotices && <kind.UnattendedNotices key={name} />,
        )}
        {session && <Play key={session} session={session} />}
        {!session && example && <Example session={example} />}
        {view && <View />}
        <div className="banners" ref={setBanners} />
        <p className="unseen" role="status">
          {announcement}
        </p>
      </main>
    </ShellContext>
  );
}

addEventListener("click", ignoreSecondClick, { capture: true });
const root = document.body.appendChild(document.createElement("div"));
root.id = "player";
createRoot(root).render(<Player />);

/** The Player's frame: navigation, settings, and the view that the link's fragment names. */
import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { place, Refusal } from "./api";
import { Create } from "./create";
import { Sessions, Tasks } from "./lists";
import { Play } from "./play";
import { Banner, type Shell, ShellContext, WithCode } from "./shared";
import { type Language, sayIn } from "./words";
import "./main.css";

const VIEWS = { tasks: Tasks, sessions: Sessions, create: Create };
const THEMES = ["system", "light", "dark"] as const;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function useEvent<T>(target: EventTarget, event: string, read: () => T): T {
  const subscribe = useMemo(
    () => (notify: () => void) => {
      target.addEventListener(event, notify);
      return () => target.removeEventListener(event, notify);
    },
    [target, event],
  );
  return useSyncExternalStore(subscribe, read);
}

function useSetting<T extends string>(name: string, fallback: T): [T, (value: string) => void] {
  const [value, set] = useState(localStorage.getItem(name) ?? fallback);
  useEffect(() => localStorage.setItem(name, value), [name, value]);
  return [value as T, set];
}

function Player() {
  const here = new URLSearchParams(useEvent(window, "hashchange", () => String(place())));
  const [language, setLanguage] = useSetting<Language>(
    "language",
    navigator.language.startsWith("de") ? "de" : "en",
  );
  const [chosenTheme, setTheme] = useSetting<(typeof THEMES)[number]>("theme", "system");
  const systemTheme = useEvent(prefersDark, "change", () =>
    prefersDark.matches ? "dark" : "light",
  );
  const theme = chosenTheme === "system" ? systemTheme : chosenTheme;
  const [failure, setFailure] = useState<Error>();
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
        return task().then(() => {}, setFailure);
      },
    }),
    [language, theme, banners],
  );
  useEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = theme;
  }, [language, theme]);
  const { say } = shell;
  const session = here.get("session");
  const view = session
    ? null
    : (Object.keys(VIEWS).find((name) => name === here.get("view")) ?? "tasks");
  const View = VIEWS[view as keyof typeof VIEWS];
  const lacksToken = failure instanceof Refusal && failure.code === "401";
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
        {failure && (
          <Banner tone="alert">
            {lacksToken ? <WithCode text={say("noToken")} /> : <span>{failure.message}</span>}
            <button type="button" onClick={() => setFailure(undefined)}>
              {say("dismiss")}
            </button>
          </Banner>
        )}
        {session ? <Play key={session} session={session} /> : <View />}
        <div className="banners" ref={setBanners} />
        <p className="unseen" role="status">
          {announcement}
        </p>
      </main>
    </ShellContext>
  );
}

const root = document.body.appendChild(document.createElement("div"));
root.id = "player";
createRoot(root).render(<Player />);

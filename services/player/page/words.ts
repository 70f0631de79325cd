/** The page's own words, in English and German. */

const en = {
  tasks: "Tasks",
  sessions: "Sessions",
  create: "Create",
  language: "Language",
  theme: "Theme",
  system: "System",
  light: "Light",
  dark: "Dark",
  loading: "Loading…",
  noToken: "This page needs its token. Run `practonaut`, and open the link that it prints.",
  offline:
    "Practonaut cannot be reached. If this lasts, run `practonaut up`. This browser keeps your edits, and sends them when it can.",
  interrupted: "Practonaut could not be reached just then. Please try again.",
  noSession: "This session has been deleted. Open another under Tasks or Sessions.",
  noEditor: "The editor could not be loaded. Run `practonaut up`, and reload this page.",
  tooLarge: "That is too large to send. Use a smaller drawing, or fewer pictures.",
  unexpected:
    "Something went wrong. Reload this page, and if that does not help, run `practonaut doctor`.",
  details: "Details",
  notOpened: "The session could not be opened.",
  modelOnly:
    "Model-only: no real app confirms actions here. `practonaut setup` gets a browser to run it in.",
  watchOnly: "This is a bench run. You can watch it, but not change it.",
  ended: "This attempt has ended.",
  helped: "You took part, so this result is not credited to the agent.",
  dismiss: "Dismiss",
  board: "Board",
  skipBoard: "Skip the editor",
  conditions: "Conditions",
  formal: "Formal form",
  met: "met",
  unmet: "not met",
  lostAfter: "This was met until entry {0}.",
  passed: "Passed. Every condition is met.",
  failed: "Not yet. Conditions met: {0} of {1}.",
  failedForGood: "Failed. Conditions met: {0} of {1}.",
  variant: "seed {0} · {1}",
  en: "English",
  de: "German",
  translate: "Open in English",
  exported: "Exported. To judge that file, run `{0}`",
  check: "Check",
  nextVariant: "Next variant",
  export: "Export",
  demonstrate: "Watch a demonstration",
  demonstrating: "A demonstration of the reference. It does not count as your result.",
  stop: "Stop",
  history: "History",
  emptyHistory: "Nothing has happened yet. Work in the app, or connect an agent.",
  replay: "Replay the history",
  replaying: "Showing entry {0} of {1}.",
  latest: "Back to the latest",
  you: "You",
  agent: "Agent",
  confirmed: "confirmed by the engine",
  unconfirmed: "not confirmed by the engine",
  byHand: "in the editor",
  level: "Level {0}",
  candidates: "Generated families (candidates)",
  own: "Your tasks",
  candidate: "candidate",
  apps: "Web apps, without a task",
  useApp: "Use {0}",
  opening: "Opening… On first use, an app is installed, which can take a few minutes.",
  withoutTask: "Without a task",
  withoutGoal: "This session has no task. It is kept, and what you do here can become one: `{0}`",
  hiddenConditions: "They would give the solution away, so only Check shows them.",
  entries: "Entries",
  live: "live",
  open: "open",
  didPass: "passed",
  didFail: "failed",
  bench: "bench",
  together: "with your help, not credited",
  notYet: "not yet",
  noSessions: "No session matches. One that nobody has worked in is not listed.",
  show: "Show",
  practice: "Practice",
  benchRuns: "Bench runs",
  all: "All",
  search: "Task or agent",
  page: "Page {0}",
  newer: "Newer",
  older: "Older",
  undo: "Undo",
  reset: "Reset",
  forms: "Act by form",
  action: "Action",
  apply: "Apply",
  choose: "Choose…",
};

const de: typeof en = {
  tasks: "Aufgaben",
  sessions: "Sitzungen",
  create: "Erstellen",
  language: "Sprache",
  theme: "Farbschema",
  system: "System",
  light: "Hell",
  dark: "Dunkel",
  loading: "Wird geladen …",
  noToken: "Dieser Seite fehlt ihr Token. Starte `practonaut` und öffne den ausgegebenen Link.",
  offline:
    "Practonaut ist nicht erreichbar. Dauert das an, starte `practonaut up`. Dieser Browser bewahrt deine Änderungen und sendet sie, sobald es geht.",
  interrupted: "Practonaut war gerade nicht erreichbar. Bitte versuche es noch einmal.",
  noSession: "Diese Sitzung wurde gelöscht. Öffne unter Aufgaben oder Sitzungen eine andere.",
  noEditor: "Der Editor ließ sich nicht laden. Starte `practonaut up` und lade diese Seite neu.",
  tooLarge: "Das ist zu groß zum Senden. Nimm eine kleinere Zeichnung oder weniger Bilder.",
  unexpected:
    "Etwas ist schiefgegangen. Lade diese Seite neu. Hilft das nicht, starte `practonaut doctor`.",
  details: "Einzelheiten (englisch)",
  notOpened: "Die Sitzung ließ sich nicht öffnen.",
  modelOnly:
    "Nur Modell (model-only): Keine echte App bestätigt hier Aktionen. `practonaut setup` holt einen Browser dafür.",
  watchOnly: "Dies ist ein Bench-Lauf. Du kannst zusehen, aber nichts ändern.",
  ended: "Dieser Versuch ist beendet.",
  helped: "Du hast mitgewirkt, daher zählt das Ergebnis nicht für den Agenten.",
  dismiss: "Schließen",
  board: "Zeichnung",
  skipBoard: "Editor überspringen",
  conditions: "Bedingungen",
  formal: "Formale Schreibweise",
  met: "erfüllt",
  unmet: "nicht erfüllt",
  lostAfter: "Das war bis Eintrag {0} erfüllt.",
  passed: "Bestanden. Jede Bedingung ist erfüllt.",
  failed: "Noch nicht. Erfüllte Bedingungen: {0} von {1}.",
  failedForGood: "Nicht bestanden. Erfüllte Bedingungen: {0} von {1}.",
  variant: "Seed {0} · {1}",
  en: "Englisch",
  de: "Deutsch",
  translate: "Auf Deutsch öffnen",
  exported: "Exportiert. So prüfst du diese Datei: `{0}`",
  check: "Prüfen",
  nextVariant: "Nächste Variante",
  export: "Exportieren",
  demonstrate: "Vorführung ansehen",
  demonstrating: "Eine Vorführung der Musterlösung. Sie zählt nicht als dein Ergebnis.",
  stop: "Stopp",
  history: "Verlauf",
  emptyHistory: "Noch ist nichts geschehen. Arbeite in der App oder verbinde einen Agenten.",
  replay: "Verlauf abspielen",
  replaying: "Eintrag {0} von {1}.",
  latest: "Zum neuesten Stand",
  you: "Du",
  agent: "Agent",
  confirmed: "von der Engine bestätigt",
  unconfirmed: "nicht von der Engine bestätigt",
  byHand: "im Editor",
  level: "Stufe {0}",
  candidates: "Erzeugte Familien (Kandidaten)",
  own: "Deine Aufgaben",
  candidate: "Kandidat",
  apps: "Web-Apps, ohne Aufgabe",
  useApp: "{0} benutzen",
  opening:
    "Wird geöffnet … Beim ersten Mal wird eine App installiert, was einige Minuten dauern kann.",
  withoutTask: "Ohne Aufgabe",
  withoutGoal:
    "Diese Sitzung hat keine Aufgabe. Sie bleibt erhalten, und aus deinem Tun kann eine werden: `{0}`",
  hiddenConditions: "Sie würden die Lösung verraten, daher zeigt erst „Prüfen“ sie an.",
  entries: "Einträge",
  live: "läuft",
  open: "offen",
  didPass: "bestanden",
  didFail: "nicht bestanden",
  bench: "Bench",
  together: "mit deiner Hilfe, zählt nicht",
  notYet: "noch nicht",
  noSessions: "Keine Sitzung passt. Sitzungen, in denen niemand gearbeitet hat, fehlen hier.",
  show: "Anzeigen",
  practice: "Übungen",
  benchRuns: "Bench-Läufe",
  all: "Alle",
  search: "Aufgabe oder Agent",
  page: "Seite {0}",
  newer: "Neuere",
  older: "Ältere",
  undo: "Rückgängig",
  reset: "Zurücksetzen",
  forms: "Per Formular handeln",
  action: "Aktion",
  apply: "Ausführen",
  choose: "Bitte wählen …",
};

export type Language = "en" | "de";
export type Word = keyof typeof en;

export interface Say<W extends string = Word> {
  /** The values fill in `{0}`, `{1}` and so on. */
  (word: W, ...values: (string | number)[]): string;
  /** The word for a name that the server has sent, such as an action's. */
  term(name: string): string;
  language: Language;
}

/** `terms` are the server's words for the things in an app. */
export function sayIn(language: Language, terms: Record<string, string> = {}): Say {
  const words: Record<string, string> = { ...terms, ...{ en, de }[language] };
  return sayBy(language, (name) => words[name] ?? spelledOut(name));
}

/** Adds a catalogue, whose words come first. */
export function withWords<W extends string>(
  say: Say,
  catalogue: Record<Language, Record<W, string>>,
): Say<W | Word> {
  const words: Record<string, string> = catalogue[say.language];
  return sayBy(say.language, (name) => words[name] ?? say.term(name));
}

function sayBy(language: Language, term: (name: string) => string): Say<string> {
  const say = (word: string, ...values: (string | number)[]) =>
    term(word).replace(/\{(\d)\}/g, (_, at) => String(values[at]));
  return Object.assign(say, { term, language });
}

/** "add_step" becomes "Add step". */
function spelledOut(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

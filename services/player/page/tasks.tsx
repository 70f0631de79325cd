/** The list of tasks, and of the apps that can be used without one. */
import { useState } from "react";
import { call, insist } from "./api";
import { Banner } from "./banners";
import { Button, Picture } from "./controls";
import { useLoaded } from "./hooks";
import { go } from "./routing";
import { useShell } from "./shell";

interface Card {
  id: string;
  name: string;
  title: string;
  level: number;
  preview: string;
  candidate?: boolean;
  own?: boolean;
}

interface App {
  name: string;
  preview: string;
}

const SLOW_MILLISECONDS = 1000;

async function openApp(app: string): Promise<void> {
  go({ session: await call("open_app", { app }) });
}

export async function openTask(task: string, language: string): Promise<void> {
  go({ session: await call("open", { task, language }) });
}

export function Tasks() {
  const { say, language } = useShell();
  const cards = useLoaded(() => insist<Card[]>("tasks", { language }), [language]);
  const apps = useLoaded(() => insist<App[]>("apps"), []);
  const [isOpening, setOpening] = useState(false);
  const opening = async (open: () => Promise<void>) => {
    const timer = setTimeout(() => setOpening(true), SLOW_MILLISECONDS);
    await open().finally(() => {
      clearTimeout(timer);
      setOpening(false);
    });
  };
  const headingOf = (card: Card) => {
    if (card.own) return say("own");
    return card.candidate ? say("candidates") : (card.name.split("/")[0] ?? "");
  };
  const ownFirst = cards && [
    ...cards.filter((card) => card.own),
    ...cards.filter((card) => !card.own),
  ];
  return (
    <div className="page">
      <h1>{say("tasks")}</h1>
      {!cards && <p>{say("loading")}</p>}
      {Array.from(Map.groupBy(ownFirst ?? [], headingOf), ([heading, listed]) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <ul className="cards">
            {listed.map((card) => (
              <li key={card.id}>
                <Button onPress={() => opening(() => openTask(card.id, language))}>
                  <Picture svg={card.preview} alt="" />
                  <strong>{card.title}</strong>
                  <small>
                    {say("level", card.level)} · {card.name}
                  </small>
                </Button>
              </li>
            ))}
          </ul>
        </section>
      ))}
      {cards && apps && (
        <section>
          <h2>{say("apps")}</h2>
          <ul className="cards">
            {apps.map(({ name, preview }) => (
              <li key={name}>
                <Button onPress={() => opening(() => openApp(name))}>
                  <Picture svg={preview} alt="" />
                  <strong>{say("useApp", name)}</strong>
                </Button>
              </li>
            ))}
          </ul>
        </section>
      )}
      {isOpening && <Banner>{say("opening")}</Banner>}
    </div>
  );
}

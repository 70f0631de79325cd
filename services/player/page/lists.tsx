/** The list of tasks. */
import { call, go, insist } from "./api";
import { Button, Picture, useLoaded, useShell } from "./shared";

interface Card {
  id: string;
  name: string;
  title: string;
  level: number;
  preview: string;
  candidate?: boolean;
  own?: boolean;
}

export async function openTask(task: string, language: string): Promise<void> {
  go({ session: await call("open", { task, language }) });
}

export function Tasks() {
  const { say, language } = useShell();
  const cards = useLoaded(() => insist<Card[]>("tasks", { language }), [language]);
  const shelfOf = (card: Card) =>
    card.own ? say("own") : card.candidate ? say("candidates") : (card.name.split("/")[0] ?? "");
  const ownFirst = cards?.toSorted((a, b) => Number(!a.own) - Number(!b.own));
  return (
    <div className="page">
      <h1>{say("tasks")}</h1>
      {!cards && <p>{say("loading")}</p>}
      {Array.from(Map.groupBy(ownFirst ?? [], shelfOf), ([shelf, shelved]) => (
        <section key={shelf}>
          <h2>{shelf}</h2>
          <ul className="cards">
            {shelved.map((card) => (
              <li key={card.id}>
                <Button onPress={() => openTask(card.id, language)}>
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
    </div>
  );
}

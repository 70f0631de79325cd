/** The list of tasks. */
import { call, insist } from "./api";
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

export async function openTask(task: string, language: string): Promise<void> {
  go({ session: await call("open", { task, language }) });
}

export function Tasks() {
  const { say, language } = useShell();
  const cards = useLoaded(() => insist<Card[]>("tasks", { language }), [language]);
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

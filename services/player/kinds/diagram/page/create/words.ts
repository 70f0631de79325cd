/** Create's words about diagrams, in English and German. */
import { type CreateWord, useSay as useCreateSay } from "../../../../page/create/words";
import { type Say, type Word, withWords } from "../../../../page/words";

const en = {
  record: "Record it in a diagram",
  recordLead: "Do the job in the real editor, starting from a blank board or your own drawing.",
  blank_excalidraw: "Blank Excalidraw drawing",
  blank_bpmn: "Blank BPMN model",
  fromDrawing: "Or start from a drawing",
  upload: "Or upload two drawings",
  backwards: "I made the before from the after",
  layout: "Ask for the new order and alignment",
  free_layout: "Let everything move",
  chooseFile: "Choose a file…",
  tooLarge:
    '"{0}" is larger than {1} MiB, which is the limit. Remove large pictures from it, and choose it again.',
  viewLead: "This is the drawing as the take left it. It cannot be changed here.",
  backToGoal: "Back to the goal",
};

const de: typeof en = {
  record: "In einem Diagramm aufzeichnen",
  recordLead: "Erledige die Arbeit im echten Editor, auf leerer Fläche oder in deiner Zeichnung.",
  blank_excalidraw: "Leere Excalidraw-Zeichnung",
  blank_bpmn: "Leeres BPMN-Modell",
  fromDrawing: "Oder mit einer Zeichnung beginnen",
  upload: "Oder zwei Zeichnungen hochladen",
  backwards: "Ich habe das Vorher aus dem Nachher gemacht",
  layout: "Neue Reihenfolge und Ausrichtung verlangen",
  free_layout: "Alles darf sich bewegen",
  chooseFile: "Datei wählen …",
  tooLarge:
    "„{0}“ ist größer als {1} MiB, die Obergrenze. Entferne große Bilder daraus und wähle die Datei noch einmal.",
  viewLead: "So sah die Zeichnung am Ende der Aufnahme aus. Hier lässt sie sich nicht ändern.",
  backToGoal: "Zurück zum Ziel",
};

export function useSay(): Say<keyof typeof en | CreateWord | Word> {
  return withWords<keyof typeof en>(useCreateSay(), { en, de }) as Say<string>;
}

export function blankOf(app: string, say: Say): string {
  return withWords(say, { en, de }).term(`blank_${app}`);
}

/** The page's table of the kinds of app. Code outside `kinds` reaches a kind only through it. */
import { diagram } from "../diagram/page";
import { web } from "../web/page";
import type { KindPage, KindStage } from "./contract";

export const KINDS: Record<string, KindPage> = { web, diagram };

export function pageOf(kind: string): KindPage {
  const found = KINDS[kind];
  if (!found) throw new Error(`The page cannot show an app of the kind "${kind}".`);
  return found;
}

export function stageOf(kind: string): KindStage {
  return pageOf(kind).stage;
}

/** Diagrams as a `KindPage`. */
import type { KindPage } from "../../page/contract";
import { create } from "./create";
import { UnattendedNotices } from "./notices";
import { stage } from "./stage";

export const diagram: KindPage = { stage, create, UnattendedNotices };

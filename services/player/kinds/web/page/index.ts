/** Web apps as a `KindPage`. */
import type { KindPage } from "../../page/contract";
import { create } from "./create";
import { stage } from "./stage";

export const web: KindPage = { stage, create };

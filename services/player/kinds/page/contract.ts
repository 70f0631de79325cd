/** What a kind of app provides to the Player's page. */
import type { ReactNode } from "react";
import type { DraftModel } from "../../page/create/model";
import type { Draft } from "../../page/create/types";
import type { Observable } from "../../page/observable";
import type { Entry, SessionInfo, SessionStart, Verdict } from "../../page/types";
import type { Language, Say } from "../../page/words";

export interface StageOptions {
  theme: "light" | "dark";
  language: Language;
  readOnly: boolean;
}

/** A session that is on screen in its app. It notifies whenever one of its fields has changed. */
export interface Live extends Observable {
  readonly info: SessionInfo;
  /** The history so far. The entry of revision 1 comes first. */
  readonly entries: readonly Entry[];
  /** The revision that the slider shows, or null for the latest. */
  readonly viewing: number | null;
  readonly isReadOnly: boolean;
  /** Shows the session as it was at that revision. */
  view(revision: number): void;
  /** What the entry of that revision did, in a few words. */
  summaryOf(revision: number, say: Say): string;
  /** What it changed, if the summary does not say. */
  detailsOf?(revision: number): string[];
  /** False for an entry that the list leaves out, since a later one says it all. */
  isListed?(revision: number): boolean;
  /** Returns once the host has all that the person has done. */
  flush(): Promise<void>;
  /** The file that `practonaut check` can judge, if the app has such files. */
  export?(): Promise<Blob>;
  configure(options: StageOptions): void;
  /** Takes the app off the screen, and loses none of the person's work. */
  close(): Promise<void>;
}

/** How a kind shows a session. Its components are given only what its own `open` has returned. */
export interface KindStage<L extends Live = Live> {
  open(start: SessionStart, container: HTMLElement, options: StageOptions): Promise<L>;
  /** Drawn over the container: marks on an editor, or an app's live picture. */
  Overlay(props: { live: L; verdict?: Verdict }): ReactNode;
  /** Its own banners for the session. */
  Notices(props: { live: L }): ReactNode;
  /** The end of the side panel: ways to read and to act without sight or a pointer. */
  Forms(props: { live: L }): ReactNode;
}

export interface BeginningsProps {
  /** Those of this kind. */
  apps: string[];
  /** Of a file that the server takes. */
  mostBytes: number;
  /** A draft is being begun. */
  busy: boolean;
  /** Begins a draft from the app's own start, and goes to it. */
  beginIn(app: string): void;
  /** Goes to the draft whose id `open` gives. */
  begin(open: () => Promise<string>): void;
}

/** What is particular to a kind in Create. */
export interface KindCreate<L extends Live = Live> {
  /** Its boxes on the first screen. */
  Beginnings(props: BeginningsProps): ReactNode;
  /** Its controls under the conditions. */
  Options(props: { model: DraftModel }): ReactNode;
  /** A finished take, to look at. */
  TakeViewer?(props: { draft: Draft; take: string }): ReactNode;
  /** For a draft that has no title of its own. */
  titleOf(app: string, say: Say): string;
  /** What its server needs from the page to finish a take. */
  shownIn?(live: L): Promise<object>;
  /** The goal's sentences will not do as the prompt. */
  needsPrompt?: boolean;
}

export interface KindPage {
  stage: KindStage;
  create: KindCreate;
  /** Banners for its sessions that are no longer on screen. */
  UnattendedNotices?(): ReactNode;
}

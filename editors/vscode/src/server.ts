/** The server's life, and the one door to it. */

import { homedir } from "node:os";
import { commands, EventEmitter, type LogOutputChannel, type SecretStorage, type TextDocument, type Uri } from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  type LanguageClient,
  MessageType,
  State,
} from "vscode-languageclient/node";
import { serverEnvironment } from "./apiKey";
import { createClient } from "./client";
import type { Drafts } from "./drafts";
import type { EarlyKeys } from "./earlyKeys";
import { documentAt } from "./editing";
import type { Locator } from "./locator";
import { showFailure, showMessage } from "./messages";
import * as protocol from "./protocol";
import { Queue } from "./queue";
import { followMove, saveAgainIfRefused, saveOurEdit } from "./saving";
import { serverSettings } from "./settings";

export class Server {
  private readonly planState = new EventEmitter<protocol.PlanState>();
  private readonly plansChanged = new EventEmitter<void>();
  private readonly stopped = new EventEmitter<void>();
  private readonly whyAsked = new EventEmitter<protocol.WhyRequest>();
  readonly onAskWhy = this.whyAsked.event;
  private readonly termsShown = new EventEmitter<protocol.Terms>();
  readonly onShowTerms = this.termsShown.event;
  readonly onPlanState = this.planState.event;
  readonly onPlansChanged = this.plansChanged.event;
  readonly onStopped = this.stopped.event;

  private readonly changes = new Queue();
  private client: LanguageClient | undefined;
  private isWanted = false;
  private starts = 0;

  constructor(
    private readonly locator: Locator,
    private readonly secrets: SecretStorage,
    private readonly log: LogOutputChannel,
    private readonly drafts: Drafts,
    private readonly keys: EarlyKeys,
  ) {}

  startAfter(work: Promise<unknown>): void {
    void this.changes.add(() => work);
  }

  /** Only the first call does anything, so a missing server is mentioned once. */
  async startOnce(): Promise<void> {
    if (!this.isWanted) await this.restart();
  }

  /** Before any plan is open, so that the badge counts and an agent can present one. It offers no installation. */
  async startIfInstalled(): Promise<void> {
    if (await this.locator.find("serve").catch(() => undefined)) await this.startOnce();
  }

  /** Whether the server runs, after one more try if it did not. */
  async ensureRunning(): Promise<boolean> {
    if (!(await this.isRunning())) await this.restart();
    return this.isRunning();
  }

  /** Waits for a start that is under way. */
  async isRunning(): Promise<boolean> {
    return Boolean(await this.running());
  }

  startUnderWay(): Promise<boolean> | undefined {
    return this.starts > 0 ? this.isRunning() : undefined;
  }

  async restartIfWanted(): Promise<void> {
    if (this.isWanted) await this.restart();
  }

  async restart(): Promise<void> {
    this.isWanted = true;
    try {
      const isFound = await this.launchInTurn();
      // Outside the queue, since the offer may never be answered.
      if (!isFound && (await this.locator.offerInstall())) await this.launchInTurn();
    } catch (error) {
      void showFailure("The workdoc server is not running.", error, this.log);
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose(5000).catch((error: unknown) => this.log.warn(String(error)));
  }

  async sendSettings(): Promise<void> {
    const client = await this.running();
    await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: serverSettings() });
  }

  async plans(): Promise<protocol.Plan[]> {
    return (await (await this.running())?.sendRequest(protocol.plansRequest, {})) ?? [];
  }

  async execute<Name extends keyof protocol.CommandResults>(
    command: Name,
    uri: Uri,
    rest: object = {},
  ): Promise<protocol.CommandResults[Name]> {
    const client = await this.running();
    if (!client) throw new Error("The workdoc server is not running.");
    const params = { command, arguments: [{ uri: uri.toString(), ...rest }] };
    return (await client.sendRequest(ExecuteCommandRequest.type, params)) as protocol.CommandResults[Name];
  }

  async act(document: TextDocument, values: Record<string, unknown>): Promise<boolean> {
    const { ok, refusal } = await this.execute("workdoc.act", document.uri, { ...values, reveal: false, quiet: "asked" in values });
    return refusal && (await this.isWorthAnotherTry(document, refusal)) ? this.act(document, values) : ok;
  }

  /** A refusal may be for early letters that lay in the question or the line. Any other is shown. */
  async isWorthAnotherTry(document: TextDocument, { message, version }: protocol.Refusal): Promise<boolean> {
    if (await this.keys.hasMendedSince(document, version)) return true;
    void showMessage({ type: MessageType.Warning, message });
    return false;
  }

  private running(): Promise<LanguageClient | undefined> {
    return this.changes.add(() => Promise.resolve(this.client?.isRunning() ? this.client : undefined));
  }

  private launchInTurn(): Promise<boolean> {
    this.starts++;
    return this.changes.add(() => this.launch().finally(() => this.starts--));
  }

  private async launch(): Promise<boolean> {
    await this.stop();
    const executable = await this.locator.find("serve");
    if (!executable) return false;
    this.log.info(`Starting ${executable.command}`);
    const options = { cwd: homedir(), env: await serverEnvironment(this.secrets) };
    const client = (this.client = createClient({ ...executable, options }, this.log, this.drafts, this.keys));
    client.onNotification(protocol.planStateNotification, (state) => this.planState.fire(state));
    client.onNotification(protocol.plansChangedNotification, () => this.plansChanged.fire());
    client.onNotification(protocol.askWhyNotification, (request) => this.whyAsked.fire(request));
    client.onNotification(protocol.showTermsNotification, (terms) => this.termsShown.fire(terms));
    client.onNotification(protocol.saveNotification, saveOurEdit);
    client.onNotification(protocol.mergedNotification, ({ uri }) => saveAgainIfRefused(documentAt(uri)));
    client.onNotification(protocol.movedNotification, followMove);
    client.onDidChangeState(({ newState }) => {
      void commands.executeCommand("setContext", "workdoc.isStarted", newState === State.Running);
      if (newState === State.Stopped) this.stopped.fire();
      this.plansChanged.fire();
    });
    await client.start();
    return true;
  }
}

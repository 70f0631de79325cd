/** A file of the person's, as the action `upload` takes it. */
import { inBase64 } from "../../../page/files";

export async function uploadOf(file: File): Promise<{ name: string; base64: string }> {
  return { name: file.name, base64: await inBase64(file) };
}

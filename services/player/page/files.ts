/** Reads a file that the person has chosen. */

export function inBase64(file: File): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve, reject) => {
    reader.onerror = () => reject(reader.error);
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
  });
}

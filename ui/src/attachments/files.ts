import type { Attachment } from '../api/bindings';
import { request } from '../api/client';
import { Invalid } from '../shared/feedback/invalid';

/** Rust has the same limit and words. Checking here too keeps a huge file out of the page's memory. */
const MAX_FILE_MIB = 25;

/** A scanned PDF gives one for each page. Rejects with a `Problem` that names the file. */
export async function readAttachments(file: File): Promise<Attachment[]> {
  if (file.size > MAX_FILE_MIB * 2 ** 20) {
    throw new Invalid(
      `${file.name} is too large: the limit for a file is ${MAX_FILE_MIB} MiB.`,
      'Attach a smaller one, or only the part that matters.',
    );
  }
  return request('read_attachments', { name: file.name, data: await base64(file) });
}

export function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(typeof reader.result === 'string' ? (reader.result.split(';base64,')[1] ?? '') : '');
    reader.onerror = () =>
      reject(new Invalid(`${file.name} can't be read.`, 'Check that it is a file, and that it is still there.'));
    reader.readAsDataURL(file);
  });
}

/** Office programs put a picture of the copied text beside the text, and there the text is what is meant. */
export function pastedFiles(clipboard: DataTransfer): File[] {
  const isRichText = clipboard.types.includes('text/html') && clipboard.getData('text/plain').trim() !== '';
  return isRichText ? [] : [...clipboard.files];
}

/** WebKitGTK leaves an image out of the paste event, but hands it over when asked during the paste. */
export async function clipboardImages(): Promise<File[]> {
  const items = (await navigator.clipboard.read()).filter(({ types }) => types.includes('image/png'));
  return Promise.all(items.map(async (item) => new File([await item.getType('image/png')], 'Pasted image.png')));
}

export function imageUrl({ mime_type, image }: Attachment): string | undefined {
  return image === null ? undefined : `data:${mime_type};base64,${image}`;
}

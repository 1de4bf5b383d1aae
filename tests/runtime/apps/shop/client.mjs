// Asks a URL in one language, and prints the problem with its message in another.
import { errors } from "./domain.mjs";

const [url, sent, wanted] = process.argv.slice(2);
const problem = await errors.readProblem(await errors.retryingFetch()(url, { headers: { "accept-language": sent } }));
console.log(JSON.stringify([problem.slug, problem.code, problem.detail, errors.messageOf(problem, wanted)]));

// Numbers and dates as the desk writes them.

const whole = new Intl.NumberFormat("en-US");
const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 0 });
const days = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

export const number = (value: number) => whole.format(value);
export const money = (value: number) => dollars.format(value);
export const day = (value: Date | string) => days.format(new Date(value));
export const counted = (count: number, noun: string) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

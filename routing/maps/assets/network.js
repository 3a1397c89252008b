// The streets are all that there is to draw.

openPage(() => {});

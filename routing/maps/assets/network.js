// The base map is all that there is to draw.

openPage(() => {});

addEventListener("click", ({ target }) => target.matches("article img") && target.classList.toggle("enlarged"));

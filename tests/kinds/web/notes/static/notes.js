const darkMode = document.getElementById("dark-mode");

function showTheme() {
  darkMode.checked = localStorage.getItem("theme") === "dark";
  document.body.classList.toggle("dark", darkMode.checked);
}

darkMode.addEventListener("change", () => {
  localStorage.setItem("theme", darkMode.checked ? "dark" : "light");
  showTheme();
});
showTheme();

import logo from './logo.svg';

export function Logo() {
  return (
    <span className="inline-flex items-center gap-2 text-base font-semibold tracking-tight">
      <img src={logo} alt="" className="size-7" />
      Holdfast
    </span>
  );
}
